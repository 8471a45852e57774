import { type Connection, roundPath } from './connection';
import { randomHex } from './crypto';
import { codeOf, VentunoError } from './errors';
import type { HttpRequest } from './http';
import { hasAction, hasBets } from './own-moves';
import { type GameState, isMine } from './received';
import type { Seeds } from './seeds';
import type { Store } from './store';
import type { Action, Bet, Round } from './types';

/** After these refusals the state is read again first, so that the caller's next try can succeed. */
const BEHIND = ['stale_seed', 'stale_step', 'round_over', 'round_in_progress', 'not_your_turn'];

interface Move {
  request: HttpRequest;
  isStake: boolean;
  /** Whether the state shows the move's effect, or has moved past it. */
  isOver: (game: GameState) => boolean;
  /** The round, if the state shows that this very move was made. */
  findMade: () => Round | undefined;
  /** Whether the move that came first could be this very move. */
  isUnclear?: () => boolean;
  onReply?: (round: Round) => void;
  onRefusal?: () => void;
}

/** Sends bets and actions, so that each takes effect at most once. */
export class Moves {
  /** The latest bet. Repeating that bet under the same commitment and seed reuses its key. */
  private lastBet = { json: '', idempotencyKey: '' };

  constructor(
    private readonly store: Store,
    private readonly connection: Connection,
    private readonly seeds: Seeds,
    private readonly onRound: (round: Round) => void,
  ) {}

  async bet(bets: readonly Bet[]): Promise<Round> {
    const { store, seeds } = this;
    this.connection.throwIfEnded();
    const { round, commitment } = store.state;
    if (round && !round.endedAt && isMine(round))
      throw new VentunoError('round_in_progress', 'The player’s round has not ended.');
    const note = seeds.noteBet(commitment, bets);
    const body = { bets, serverSeedHash: commitment, clientSeed: note.clientSeed };
    const json = JSON.stringify(body);
    if (json !== this.lastBet.json) this.lastBet = { json, idempotencyKey: randomHex() };
    const { idempotencyKey } = this.lastBet;
    const roundIn = ({ rounds }: GameState) =>
      rounds.find((each) => isMine(each) && each.fairness.serverSeedHash === commitment);
    return this.make({
      request: { method: 'POST', path: 'rounds', body, idempotencyKey },
      isStake: true,
      isOver: (game) => roundIn(game) !== undefined,
      findMade() {
        const made = roundIn(store.state);
        const noted = made && seeds.noteOf(made.id);
        return noted && noted.clientSeed === note.clientSeed && hasBets(made, bets)
          ? made
          : undefined;
      },
      // A bet with an unknown seed may be from another device, or this bet as a dishonest server changed it.
      isUnclear: () => !seeds.noteOf(roundIn(store.state)?.id ?? ''),
      // The round is checked against the commitment that was sent, and not the one in the reply.
      onReply: ({ id }) => seeds.confirm(note, id),
      onRefusal: () => {
        this.lastBet = { json: '', idempotencyKey: '' };
        seeds.renewGenerated();
        store.update({ clientSeed: seeds.current });
      },
    });
  }

  async act(action: Action): Promise<Round> {
    this.connection.throwIfEnded();
    const { round, myTurn } = this.store.state;
    if (!round || !myTurn) throw new VentunoError('not_your_turn', 'It is not this player’s turn.');
    const { step, options } = myTurn;
    const roundIn = ({ rounds }: GameState) => rounds.find(({ id }) => id === round.id);
    const note = (isAccepted: boolean) =>
      this.seeds.noteAction(round.id, { step, action, isAccepted });
    note(false);
    return this.make({
      request: { method: 'POST', path: `${roundPath(round.id)}/actions`, body: { action, step } },
      isStake: options.some((option) => option.action === action && option.cost > 0),
      isOver: (game) => roundIn(game)?.turn?.step !== step,
      findMade: () =>
        [roundIn(this.store.state)].find((now) => now && hasAction(now, { step, action })),
      onReply: () => note(true),
    });
  }

  private async make(move: Move): Promise<Round> {
    const { request, isStake, isOver, findMade, isUnclear, onReply, onRefusal } = move;
    const { store, connection } = this;
    const pending = { isStake, isOver, sentAt: connection.now() };
    store.update({ moves: [...store.contents.moves, pending], clientSeed: this.seeds.current });
    try {
      const reply = await connection.request<Round>(request, () => isOver(store.state));
      onReply?.(reply);
      this.onRound(reply);
      return store.state.rounds.find(({ id }) => id === reply.id) ?? reply;
    } catch (error) {
      if (!(error instanceof VentunoError)) throw error;
      const made = error.mayHaveSucceeded && findMade();
      if (made) return made;
      if (!error.mayHaveSucceeded) {
        onRefusal?.();
        // A refusal often means that the state is behind, or that the balance has changed.
        const caughtUp = connection.catchUp();
        if (BEHIND.includes(codeOf(error)) && !isOver(store.state)) {
          await caughtUp;
          throw error;
        }
      }
      // The same request has the same key or step, so it cannot become a second move.
      if (error.mayHaveSucceeded) error.retry = () => this.make(move);
      if (!isOver(store.state) || (error.mayHaveSucceeded && isUnclear?.())) throw error;
      throw new VentunoError('superseded', 'Another move came first.', error.problem);
    } finally {
      store.update({ moves: store.contents.moves.filter((other) => other !== pending) });
    }
  }
}
