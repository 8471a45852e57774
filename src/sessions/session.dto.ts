import { ApiSchema } from '@nestjs/swagger';
import { orNull, Out } from '../platform/http/fields';
import {
  flag,
  large,
  list,
  money,
  object,
  playerId,
  small,
  text,
  time,
  uuid,
} from '../platform/http/kinds';
import { hex32, seat } from '../rounds/round-request.dto';
import { TableView } from '../tables/table.dto';
import { Balance } from '../wallet/wallet.dto';
import { locale } from './new-session.dto';

export class LastBet {
  @Out(seat, 'The seat.') seat!: number;
  @Out(money, 'Its first bet.') amount!: number;
}

export class SessionTotals {
  @Out(large(3), 'Settled rounds whose bet this session placed.') rounds!: number;
  @Out(money, 'All that was staked in them.') staked!: number;
  @Out(money, 'All that came back.') paid!: number;
}

@ApiSchema({ name: 'Session' })
export class SessionView {
  @Out(uuid, 'The session.') id!: string;
  @Out(playerId, 'Its player.') playerId!: string;
  @Out(object(TableView), 'Its table, as it is now.') table!: TableView;
  @Out(locale, 'The player’s language.') locale!: string;
  @Balance('In the table’s currency.') balance!: number | null;
  @Out(uuid, 'The player’s open round at this table, from any session.', orNull) openRoundId!:
    string | null;
  @Out(list(object(LastBet)), 'The player’s last bets at this table, for Rebet.')
  lastBets!: LastBet[];
  @Out(hex32, 'The commitment to the next round that is open to a bet.')
  nextServerSeedHash!: string;
  @Out(
    text('ventuno/acme+1a2b3c4d+Aa…'),
    'The operator’s key, which checks receipts and both logs.',
  )
  verifierKey!: string;
  @Out(time, 'When it was opened.') startedAt!: string;
  @Out(time, 'When it ends unless a request comes first.') expiresAt!: string;
  @Out(time, 'Null while it is in force.', orNull) endedAt!: string | null;
  @Out(time, 'The server’s clock, against which to count deadlines down.') now!: string;
  @Out(object(SessionTotals), 'Open and void rounds do not count.') totals!: SessionTotals;
  @Out(large(-500), 'The totals’ `paid` less `staked`.') netResult!: number;
  @Out(large(600), 'How long it has lasted.') secondsPlayed!: number;
  @Out(small(3600), 'The time between reality checks.', orNull) realityCheckSeconds!: number | null;
  @Out(time, 'From then on, bets wait for a reality check.', orNull) realityCheckDueAt!:
    string | null;
  @Out(flag, 'The operator has blocked the player’s bets.') blocked!: boolean;

  @Out(
    time,
    'When the table’s pace or a dated block allows the next bet. Null if neither is in the way.',
    orNull,
  )
  nextBetAt!: string | null;
}

export class OpenedSession extends SessionView {
  @Out(text('vs_Zk3v0c9yq1'), 'For the front-end. It is shown this once.') token!: string;

  @Out(
    text('https://ventuno.example/play#vs_Zk3v0c9yq1'),
    'The browser table, with the token in the fragment.',
  )
  launchUrl!: string;
}
