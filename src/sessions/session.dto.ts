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
import { OwnExclusion } from '../players';
import { hex32, type NewSideBet, newSideBets, seat, Totals } from '../rounds';
import { TableView } from '../tables';
import { ThemeView } from '../themes';
import { Balance, BalanceVersion, BonusBalance, Owed } from '../wallet';
import { cashierUrl, DisplayId, lobbyUrl, locale } from './new-session.dto';

export class LastBet {
  @Out(seat, 'The seat.') seat!: number;
  @Out(money, 'The seat’s first bet.') amount!: number;
  @Out(newSideBets, 'The seat’s side bets, if it had any.', optional) sideBets?: NewSideBet[];
}

export class FreeChips {
  @Out(uuid, 'Send this with the bet.') grantId!: string;
  @Out(money, 'The value of one chip. Send this as the bet’s `amount`.') amount!: number;
  @Out(small(3), 'How many chips are left.') remaining!: number;
  @Out(time, 'When the chips expire.') expiresAt!: string;
}

@ApiSchema({ name: 'HeldSeat' })
export class HeldSeatView {
  @Out(small(3), 'The seat’s number.') seat!: number;
  @Out(flag, 'The seat is held for this player.') mine!: boolean;
  @Out(time, 'When the hold ends, at the latest.') until!: string;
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
  @Out(flag, 'The server expects to accept the table’s minimum bet now, or a free chip.')
  allowed!: boolean;
  @Out(oneOfGrowing(REASONS), 'The error code that such a bet would get.', orNull) reason!:
    string | null;
  @Out(time, 'When that reason ends. Null if the time is not known.', orNull) until!: string | null;
  @Out(object(LimitReached), 'With `limit_exceeded`: the limit that stops the bet.', optional)
  limit?: LimitReached;
}

@ApiSchema({ name: 'Session' })
export class SessionView {
  @Out(uuid, 'The session.') id!: string;
  @Out(playerId, 'The player.') playerId!: string;
  @Out(object(TableView), 'The table, as it is now.') table!: TableView;
  @Out(
    object(ThemeView),
    'The session’s own theme, or else the table’s. Absent if there is none.',
    optional,
  )
  theme?: ThemeView;
  @Out(locale, 'The player’s language.') locale!: string;
  @Balance('The player’s balance in the table’s currency.') balance!: number | null;
  @BonusBalance() bonusBalance?: number;
  @BalanceVersion() balanceVersion!: number | null;
  @Owed('This counts only this player, in the table’s currency.') owed!: number;
  @Out(
    flag,
    'The operator’s own wallet keeps this balance, so a stake may have to wait for that wallet.',
  )
  externalWallet!: boolean;
  @Out(object(Betting), 'Whether the player can bet now.')
  betting!: Betting;
  @Out(
    object(OwnExclusion),
    'The exclusion in force that the player asked for, if there is one.',
    optional,
  )
  ownExclusion?: OwnExclusion;
  @Out(
    time,
    'The pace allows no bet before this time. Absent if the player need not wait.',
    optional,
  )
  pacedUntil?: string;
  @Out(
    uuid,
    'The player’s open round at another table, if the policy has `oneOpenRound`.',
    optional,
  )
  otherRoundId?: string;
  @Out(
    object(LimitReached),
    'The limit with the least remaining, among the player’s limits and the session’s cap.',
    optional,
  )
  tightestLimit?: LimitReached;
  @Out(uuid, 'The player’s open round at this table, from any session.', orNull) openRoundId!:
    string | null;
  @Out(money, 'The player’s stakes in that round. They have already been taken from `balance`.')
  openStake!: number;

  @Out(uuid, 'The player’s latest ended round at this table, from any session.', orNull)
  lastRoundId!: string | null;

  @Out(list(object(LastBet)), 'The player’s last bets at this table, for Rebet.')
  lastBets!: LastBet[];
  @Out(
    list(object(HeldSeatView)),
    'The seats of a shared table that are held for the players of its last round. A stream does not report a hold that ends early.',
  )
  heldSeats!: HeldSeatView[];
  @Out(
    list(object(FreeChips)),
    'The free chips that the player can bet at this table. The first to expire comes first.',
  )
  freeChips!: FreeChips[];
  @Out(hex32, 'The commitment to the round that the player’s next bet will join.')
  nextServerSeedHash!: string;
  @Out(
    text('ventuno/acme+1a2b3c4d+Aa…'),
    'The operator’s key, which checks receipts and both logs.',
  )
  verifierKey!: string;
  @Out(time, 'When the session was opened.') startedAt!: string;
  @Out(time, 'When the session expires, unless a request comes first.') expiresAt!: string;
  @Out(time, 'When the session ended. Null while the session is live.', orNull) endedAt!:
    string | null;
  @Out(time, 'The server’s clock. Count deadlines down against this time.') now!: string;
  @Out(object(SessionTotals), 'The totals of the settled rounds in which this session bet.')
  totals!: SessionTotals;
  @Out(large(-500), 'The totals’ `paid` less `staked`.') netResult!: number;
  @Out(large(600), 'How long the session has lasted.') secondsPlayed!: number;
  @Out(small(3600), 'The time between reality checks.', orNull) realityCheckSeconds!: number | null;
  @Out(time, 'From this time, bets are refused until a reality check is confirmed.', orNull)
  realityCheckDueAt!: string | null;
  @Out(lobbyUrl, 'Where the player goes after leaving the table.', orNull) lobbyUrl!: string | null;
  @Out(cashierUrl, 'Where the player can deposit.', orNull) cashierUrl!: string | null;
  @Out(list(object(DisplayId)), 'Ids to keep on screen.') displayIds!: DisplayId[];
  @Out(
    money,
    'The largest first bet on a seat in this session, including side bets. The table’s `maxBet` also applies.',
    orNull,
  )
  maxBet!: number | null;
  @Out(object(Policy), 'The operator’s policy. `table` and `betting` already obey the policy.')
  policy!: Policy;
  @Out(flag, 'True in a sandbox, where cards can be chosen. Otherwise absent.', optional)
  sandbox?: boolean;
}

export class OpenedSession extends SessionView {
  @Out(text('vs_Zk3v0c9yq1'), 'The token for the front-end. It is shown only once.') token!: string;

  @Out(
    text('https://ventuno.example/play#vs_Zk3v0c9yq1'),
    'The address of the built-in table. The address contains the token.',
  )
  launchUrl!: string;
}
