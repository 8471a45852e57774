import type { Format } from '../../evidence';
import type { Card, SeatBet } from '../../game/engine';
import { Refusal, type Time } from '../../infra/common';
import type { Liveness, Policy } from '../../operators';
import type { Excludable, Limit, LimitUsage, PlayerLimits } from '../../players';
import type { Grant } from '../../promotions';
import type { LastRound, TableConfig } from '../../tables';
import type {
  AppliedDebit,
  RecentBalance,
  WalletAddress,
  WalletProvider,
  WalletSnapshot,
} from '../../wallet';
import type { RoundPlayer, StoredRound } from '../stored/stored-round';
import type { SignedInstance } from '../stored/table-instance.entity';

/** What the database says of a player at a table. A part that a command does not need is null. */
export interface PlayFacts extends Liveness, Excludable, WalletSnapshot, LastRound {
  policy: Policy | null;

  // These are read for every request of a session.
  sessionStartedAt: Time | null;
  realityCheckDueAt: Time | null;
  /** It is counted only under a cap. */
  sessionLost: number | null;
  /** What the operator's wallet has yet to take in this round. */
  owed: number;
  /** These two are of the operator's wallet. A bet gets no recent balance, because its debit gives a new one. */
  walletAddress: WalletAddress | null;
  recentBalance: RecentBalance | null;
  /** The open round's stakes from an operator's wallet, of all players. */
  debits: AppliedDebit[] | null;

  // These are read for a stake.
  playerVersion: number;
  lastBetAt: Time | null;
  /** It is null for a player without limits. */
  limited: PlayerLimits | null;

  // These are read for a bet.
  isTableOpen: boolean;
  /** It is null unless the policy has `haltOnFault`. */
  isLogStopped: boolean | null;
  /** The player's open round at another table. It is null unless the policy has `oneOpenRound`. */
  openElsewhere: string | null;
  latestVersion: number | null;
  walletInUse: string | null;
  lastBets: SeatBet[] | null;
  /** The player's grants that the bet names. A session reads those that can still be used. */
  grants: Grant[] | null;
  /** The player's last entry, or the end of a shared table's last round if that is later. */
  lastMovedAt: Time | null;
  /** These two are of an earlier bet with the same idempotency key. */
  firstRoundId: string | null;
  firstRequestHash: string | null;
}

/** The part of the state that says whether a player may stake. A session shows it even if no card can be dealt. */
export interface BettingState {
  facts: PlayFacts;
  instance: SignedInstance;
  /** The open round, or else the round that the next bet will open. */
  round: StoredRound;
  config: TableConfig;
  provider: WalletProvider;
  /** The authentic ones among the facts' grants. */
  grants: Grant[];
  limits: Limit[];
  /** They are of the present periods, and include `freshUsages`, which have yet to be stored. */
  usages: LimitUsage[];
  freshUsages: LimitUsage[];
  hasPassedSelfCheck: boolean;
}

/** Gives the first cards of a deal to these players. */
export type ChooseCards = (players: readonly RoundPlayer[]) => readonly Card[];

/** All that a command is decided on, as of one moment. */
export interface PlayState extends BettingState {
  kind: 'playable';
  format: Format;
  serverSeed: Uint8Array;
  /** The time of new events and entries. It is the database's clock, unless that has stepped back. */
  at: Time;
  /** When the facts were read, by `performance.now()`. */
  readAt: number;
  /** The round may have ended, and revealed its seed, in history that the database has lost. */
  seedMayBeKnown: boolean;
  /** Only a sandbox sets this. */
  chooseCards?: ChooseCards;
}

/** This server will not play on the round. */
export class Unplayable extends Refusal {}

/** The round can still be voided, by what the ledger took. */
export class EditedRound extends Unplayable {}

export const unknownFormat = (roundId: string, format: number): Unplayable =>
  new Unplayable(
    'unavailable',
    `Round ${roundId} is in format ${format}, which needs a later release than this server's.`,
  );

/** No card may be dealt from this state. `RepairsService` puts right each fault that is not `Unplayable`. */
export interface Damaged extends BettingState {
  kind: 'damaged';
  fault: 'stale_seed' | 'edited_commitment' | 'missing_usage' | Unplayable;
}

/** A round that a request names, read by its id. A command gets this if the round is not open at its table. */
export interface PastRound extends Pick<BettingState, 'round' | 'config' | 'provider'> {
  kind: 'past';
  facts: WalletSnapshot & Pick<PlayFacts, 'owed'> & { recentBalance?: undefined };
}
