import { type GameState, gameStateOf, isMine, type Received } from './received';
import type { Round, RoundEvent } from './types';
import type { Verification } from './verification';

/** `paused` means that a hidden tab holds no stream. `offline` means that the client is trying again. */
export type ConnectionStatus = 'connecting' | 'online' | 'offline' | 'paused' | 'closed';

/** `left_unconfirmed` means that the server did not answer, so the session lasts until it expires. */
export type EndReason =
  'closed' | 'left' | 'left_unconfirmed' | 'session_expired' | 'unauthenticated';

/** A bet or action whose effect has not arrived yet. */
export interface PendingMove {
  /** The move stakes money, so it may have to wait for the casino's wallet. */
  isStake: boolean;
  /** In milliseconds, by the server's clock. */
  sentAt: number;
}

/** What the client itself adds to the state. */
interface Status {
  connection: ConnectionStatus;
  /** Why the client has stopped for good. Null while it runs. */
  endReason: EndReason | null;
  /** The seed for the next bet. It is new and random for each bet, unless the player sets one. */
  clientSeed: string;
  /** The check of the player's latest ended round. */
  verification: Verification | null;
  /** The latest round that failed a check. Later rounds that pass do not clear it. */
  failedRoundId: string | null;
}

/** All that a front-end draws. Each change makes a new object. */
export interface State extends GameState, Status {
  /** No round or request is in the way of a bet. `session.betting` has the casino's own reasons. */
  canBet: boolean;
  pendingMoves: readonly PendingMove[];
}

interface Contents extends Status {
  received: Received;
  moves: (PendingMove & { isOver: (game: GameState) => boolean })[];
}

function stateOf({ received, moves, ...status }: Contents): State {
  const game = gameStateOf(received);
  const { round, myTurn, missingRoundIds } = game;
  const pendingMoves = moves.flatMap(({ isOver, ...move }) => (isOver(game) ? [] : move));
  const isTableFree = !round || !!round.endedAt || (round.status === 'betting' && !isMine(round));
  return {
    ...game,
    ...status,
    myTurn: status.endReason ? null : myTurn,
    canBet: isTableFree && !status.endReason && pendingMoves.length + missingRoundIds.length === 0,
    pendingMoves,
  };
}

/** Holds the state, and tells the listeners of each change in order. */
export class Store {
  state: State;
  readonly stateListeners = new Set<(state: State) => void>();
  readonly eventListeners = new Set<(event: RoundEvent, round: Round) => void>();
  private readonly calls: (() => void)[] = [];

  constructor(public contents: Contents) {
    this.state = stateOf(contents);
  }

  update(change: Partial<Contents>): void {
    const isSame = ([name, value]: [string, unknown]) =>
      this.contents[name as keyof Contents] === value;
    if (Object.entries(change).every(isSame)) return;
    const before = this.state.rounds;
    this.contents = { ...this.contents, ...change };
    const state = (this.state = stateOf(this.contents));
    const isIdle = this.calls.length === 0;
    for (const round of state.rounds) {
      const known = before.find(({ id }) => id === round.id)?.events.length;
      for (const event of round.events.slice(known)) this.queue(this.eventListeners, event, round);
    }
    this.queue(this.stateListeners, state);
    // A listener may change the state. That change is then told after the present one.
    if (isIdle) this.callListeners();
  }

  private queue<Args extends unknown[]>(listeners: Set<(...args: Args) => void>, ...args: Args) {
    for (const listener of listeners)
      this.calls.push(() => listeners.has(listener) && listener(...args));
  }

  private callListeners(): void {
    for (const call of this.calls) {
      try {
        call();
      } catch (error) {
        // As with any event listener, the error is reported as uncaught, and the others still run.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
    this.calls.length = 0;
  }
}
