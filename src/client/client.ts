import type { Endpoint } from './http';
import type { ClientStorage } from './storage';
import type { State } from './store';
import type { Action, Analysis, Bet, Round, RoundEvent } from './types';
import type { Verification } from './verification';

export interface ClientOptions extends Endpoint {
  /**
   * Keeps the receipts, the notes of bets and a seed that the player has set. The default is
   * `localStorage` in a browser. In Node, or with null, they are kept in memory.
   */
  storage?: ClientStorage | null;
  /**
   * A sandbox's chosen cards then get the verdict `sandbox`, and not `failed`. Leave this out with real
   * money, because a dishonest server could claim to be a sandbox.
   */
  allowSandbox?: boolean;
}

/** The inputs of `ventuno verify round.ndjson --receipts receipts.ndjson --key KEY`. */
export interface Evidence {
  /** The round's record, with the proof that the casino's log holds it. */
  round: string;
  /** The signed replies of that round that this client has kept. */
  receipts: string;
  verifierKey: string;
}

/** A player's session at one table. A failed request rejects with a `VentunoError`. */
export interface Client {
  readonly state: State;
  /** Calls the listener now, and after each change. Returns a function that unsubscribes. */
  subscribe: (listener: (state: State) => void) => () => void;
  /**
   * Calls the listener once for each new event of this type, or of any type with `*`.
   * A round's events come in order. Returns a function that removes the listener.
   */
  on: <Type extends RoundEvent['type'] | '*'>(
    type: Type,
    listener: (
      event: Type extends '*' ? RoundEvent : Extract<RoundEvent, { type: Type }>,
      round: Round,
    ) => void,
  ) => () => void;

  /** Bets an amount in minor units on one seat, or places one bet for each seat. */
  bet: (bets: number | Bet | readonly Bet[]) => Promise<Round>;
  /** Takes one of the options of `state.myTurn`. */
  act: (action: Action) => Promise<Round>;
  /** Sets the player's own seed, for the next bet only. An empty seed lets the server choose the cards. */
  setClientSeed: (seed: string) => void;
  /** Records that the player has seen the time played and the net result. */
  confirmRealityCheck: () => Promise<void>;
  /** Reads the session and the open round again, for example after a deposit. */
  refresh: () => Promise<void>;
  /** The server's time in milliseconds. Count deadlines down by it, because the device's clock may be wrong. */
  now: () => number;

  /** The exact return of this table's game, and its strategy chart. */
  getAnalysis: () => Promise<Analysis>;
  /** A page of the player's rounds at this table, newest first. */
  listRounds: (page?: {
    limit?: number;
    cursor?: string;
  }) => Promise<{ items: Round[]; nextCursor: string | null }>;
  /** Checks an ended round of this table. The client does this by itself for each round that the player plays. */
  verify: (round: Round) => Verification;
  /** The player's kept receipts, one on each line, for `ventuno verify --receipts`. */
  getReceipts: () => string;
  /** All that is needed to verify one ended round of a solo table offline. */
  getEvidence: (roundId: string) => Promise<Evidence>;

  /** Ends the session, and closes the client. An open round waits for the player's next session. */
  leave: () => Promise<void>;
  /** Stops the stream and all requests. The session stays open. */
  close: () => void;
}
