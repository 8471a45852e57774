import { ApiSchema } from '@nestjs/swagger';
import type { RefusalCode } from '../infra/common';
import { LimitReached, optional, orNull, Out } from '../infra/http';
import {
  flag,
  large,
  list,
  money,
  object,
  oneOfGrowing,
  playerId,
  small,
  text,
  time,
  uuid,
} from '../infra/validation';
import { Policy } from '../operators';
import { hex32, type NewSideBet, newSideBets, seat, Totals } from '../rounds';
import { TableView } from '../tables';
import { Balance, Owed } from '../wallet';
import { cashierUrl, DisplayId, lobbyUrl, locale } from './new-session.dto';

export const ROUNDS_LOOKED_BACK = 200;

export class LastBet {
  @Out(seat, 'The seat.') seat!: number;
  @Out(money, 'Its first bet.') amount!: number;
  @Out(newSideBets, 'Absent if it had none.', optional) sideBets?: NewSideBet[];
}

/** Of the rounds whose bet this session placed. */
export class SessionTotals extends Totals {}

const REASONS: RefusalCode[] = [
  'session_expired',
  'player_blocked',
  'table_closed',
  'round_in_progress',
  'seat_taken',
  'invalid_bet',
  'reality_check_due',
  'too_soon',
  'limit_exceeded',
  'insufficient_funds',
  'wallet_session_expired',
  'wallet_unavailable',
];

export class Betting {
  @Out(flag, 'The table’s least bet would be taken now, as far as this server can tell.')
  allowed!: boolean;
  @Out(oneOfGrowing(REASONS), 'The code that it would be refused with.', orNull) reason!:
    string | null;
  @Out(time, 'When that reason ends. Null if no time is set.', orNull) until!: string | null;
  @Out(object(LimitReached), 'With `limit_exceeded`: the limit in the way.', optional)
  limit?: LimitReached;
}

@ApiSchema({ name: 'Session' })
export class SessionView {
  @Out(uuid, 'The session.') id!: string;
  @Out(playerId, 'Its player.') playerId!: string;
  @Out(object(TableView), 'Its table, as it is now.') table!: TableView;
  @Out(locale, 'The player’s language.') locale!: string;
  @Balance('In the table’s currency.') balance!: number | null;
  @Owed('of this player in that currency') owed!: number;
  @Out(object(Betting), 'Whether the player can bet now, and if not why and until when.')
  betting!: Betting;
  @Out(
    object(LimitReached),
    'Of the player’s limits and the session’s cap, the one that leaves least.',
    optional,
  )
  tightestLimit?: LimitReached;
  @Out(uuid, 'The player’s open round at this table, from any session.', orNull) openRoundId!:
    string | null;
  @Out(money, 'All that the player has staked in it, which `balance` is already without.')
  openStake!: number;

  @Out(
    uuid,
    `The player’s latest ended round at this table, from any session, if it is among their last ${ROUNDS_LOOKED_BACK} in its currency.`,
    orNull,
  )
  lastRoundId!: string | null;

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
  @Out(object(SessionTotals), 'Of the settled rounds whose bet this session placed.')
  totals!: SessionTotals;
  @Out(large(-500), 'The totals’ `paid` less `staked`.') netResult!: number;
  @Out(large(600), 'How long it has lasted.') secondsPlayed!: number;
  @Out(small(3600), 'The time between reality checks.', orNull) realityCheckSeconds!: number | null;
  @Out(time, 'From then on, bets wait for a reality check.', orNull) realityCheckDueAt!:
    string | null;
  @Out(lobbyUrl, 'Where the player goes on leaving.', orNull) lobbyUrl!: string | null;
  @Out(cashierUrl, 'Where the player can deposit.', orNull) cashierUrl!: string | null;
  @Out(list(object(DisplayId)), 'Ids to keep on screen.') displayIds!: DisplayId[];
  @Out(
    money,
    'This session’s own cap on a seat’s first bet with its side bets. The table’s holds too.',
    orNull,
  )
  maxBet!: number | null;
  @Out(object(Policy), 'The operator’s, which `table` and `betting` already obey.') policy!: Policy;
}

export class OpenedSession extends SessionView {
  @Out(text('vs_Zk3v0c9yq1'), 'For the front-end. It is shown this once.') token!: string;

  @Out(
    text('https://ventuno.example/play#vs_Zk3v0c9yq1'),
    'The browser table, with the token in the fragment.',
  )
  launchUrl!: string;
}
