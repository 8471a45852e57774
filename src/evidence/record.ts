import type { GameEvent, Rules } from '../game/engine';

export const TABLE_MODES = ['solo', 'shared'] as const;

/** The table as it stood when a round opened. */
export interface Terms {
  mode: (typeof TABLE_MODES)[number];
  seats: number;
  maxSeatsPerPlayer: number;
  minBet: number;
  maxBet: number;
  betStep: number;
  bettingSeconds: number;
  turnSeconds: number;
  minRoundSeconds: number;
  /** Only at a game with side bets. */
  minSideBet?: number;
  maxSideBet?: number;
}

/** Only an `action_taken` by a player has a `sessionId`. */
export type RecordedEvent = GameEvent & { seq: number; at: string; sessionId?: string };

export interface RecordedPlayer {
  playerId: string;
  /** The session that placed the bet. */
  sessionId: string;
  /** In rising order. */
  seats: number[];
  clientSeed: string | null;
  /** A void round keeps its stakes too. There `paid` equals `staked`. */
  staked: number;
  paid: number;
}

/** An ended round. It is hashed for good, so it holds only what is final, and no balances. */
export interface RoundRecord {
  format: number;
  id: string;
  operator: string;
  tableId: string;
  gameId: string;
  currency: string;
  rules: Rules;
  terms: Terms;
  status: 'settled' | 'void';
  startedAt: string;
  endedAt: string;
  serverSeedHash: string;
  serverSeed: string;
  nextServerSeedHash: string;
  /** Ordered by each player's lowest seat. */
  players: RecordedPlayer[];
  events: RecordedEvent[];
  /** `keyId` is null when the command line voided the round. */
  void: { reason: string; keyId: string | null } | null;
}

type FieldOf<Union> = Union extends unknown ? keyof Union : never;

/** Any field of any event. Storage and the API list them against this, so that neither can miss one. */
export type EventField = FieldOf<RecordedEvent>;
