import type { Shoe } from '../../engine/card';
import { replayCommands } from '../../engine/replay';
import { Round } from '../../engine/round';
import { takingsOf } from '../../engine/takings';
import type { RecordedEvent, Terms } from '../../evidence/record';
import { clientSeedsOf } from '../../fairness/seeds';
import { shuffledShoe } from '../../fairness/shuffle';
import { nodeHashes } from '../../platform/node-hashes';
import { secondsAfter } from '../../platform/time';
import type { LoadedRound } from '../stored/round-reader';
import type { RoundPlayer, StoredRound } from '../stored/stored-round';

/** A stored round brought back to life, for one command to move on. It writes nothing. */
export class Draft {
  readonly game: Round;
  private readonly players: RoundPlayer[];

  constructor(
    private readonly loaded: LoadedRound,
    private readonly serverSeed: Buffer,
    private readonly macOf: (round: StoredRound) => string,
  ) {
    const { round, pinned } = loaded;
    this.players = [...round.players];
    let shoe: Shoe | undefined;
    // Shuffled at the first card, since client seeds arrive until then.
    const draw = () => {
      shoe ??= shuffledShoe(
        nodeHashes,
        { serverSeed, clientSeeds: clientSeedsOf(this.players) },
        pinned.rules.decks,
      );
      return shoe();
    };
    this.game = replayCommands(new Round(pinned.rules, draw), round.events);
  }

  seat(player: RoundPlayer): void {
    this.players.push(player);
  }

  /** The round as the command leaves it. `sessionId` signs a player's decision. */
  result(sessionId?: string): StoredRound {
    const { round, pinned, now, at } = this.loaded;
    const { status, isOver } = this.game;
    const events = [...round.events, ...this.newEvents(sessionId)];
    const { staked, paid } = takingsOf(events);
    const stillBetting = status === 'betting' && round.deadline !== null;
    const deadline = isOver ? null : secondsAfter(now, allowanceFor(status, pinned.terms));
    const after = {
      ...round,
      status,
      events,
      staked,
      paid,
      version: round.version + 1,
      deadline: stillBetting ? round.deadline : deadline,
      renewed: stillBetting && round.renewed,
      endedAt: isOver ? at : null,
      encryptedSeed: isOver ? null : round.encryptedSeed,
      serverSeed: isOver ? this.serverSeed.toString('hex') : null,
      players: isOver
        ? this.players.map((player) => ({ ...player, ...takingsOf(events, player.seats) }))
        : this.players,
    };
    after.mac = isOver ? null : this.macOf(after);
    return after;
  }

  private newEvents(sessionId: string | undefined): RecordedEvent[] {
    const { round, at } = this.loaded;
    const first = round.events.length;
    return this.game.events.slice(first).map((event, index) => {
      const stamp = { seq: first + index, type: event.type, at };
      const recorded: RecordedEvent = Object.assign(stamp, event);
      if (sessionId && event.type === 'action_taken') recorded.sessionId = sessionId;
      return recorded;
    });
  }
}

/** The seconds allowed for whatever an open round waits for. */
export const allowanceFor = (status: Round['status'], terms: Terms): number =>
  status === 'betting' ? terms.bettingSeconds : terms.turnSeconds;
