import {
  type Format,
  formatFor,
  type RecordedEvent,
  STACKED_OFFSET,
  stackedFormatOf,
  type Terms,
} from '../../evidence';
import { replayCommands, type Round, type Shoe, wagerTotalsOf } from '../../game/engine';
import { clientSeedsOf, toHex } from '../../game/fairness';
import { secondsAfter } from '../../infra/common';
import { nodeHashes } from '../../infra/crypto';
import type { RoundPlayer } from '../stored/stored-round';
import type { Outcome } from './command';
import type { PlayState } from './play-state';

/** A stored round, replayed in the engine so that one command can be played on it. */
export class Draft {
  readonly game: Round;
  private readonly players: RoundPlayer[];
  private formatNumber: number;

  constructor(private readonly state: PlayState) {
    const {
      round,
      config: { rules },
      serverSeed,
    } = state;
    const format = state.chooseCards ? stackedFormatOf(state.format) : state.format;
    this.formatNumber = round.format;
    this.players = [...round.players];
    let shoe: Shoe | undefined;
    // Shuffled at the first card, since client seeds arrive until then.
    const draw = () => {
      shoe ??= format.shoeOf(
        nodeHashes,
        { serverSeed, clientSeeds: clientSeedsOf(this.players) },
        rules,
      );
      return shoe();
    };
    this.game = replayCommands(format.newRound(rules, draw), round.events);
  }

  seat(player: RoundPlayer): void {
    this.players.push(player);
  }

  allowFreeChips(): void {
    this.formatNumber = (formatFor(this.state.config.rules, true) as Format).number;
  }

  deal(): void {
    const chosen = this.state.chooseCards?.(this.players);
    if (chosen) this.formatNumber += STACKED_OFFSET;
    this.game.deal(chosen);
  }

  /** Closes betting, or decides for an absent player. */
  timeOut(): void {
    const { game } = this;
    if (game.turn) game.act(this.state.format.timeoutAction(game.turn), 'timeout');
    else this.deal();
  }

  /** `sessionId` is recorded with a player's decision. */
  toOutcome(sessionId?: string): Outcome {
    const { round, config, instance, facts, at, serverSeed } = this.state;
    const { status, isOver } = this.game;
    const events = round.events.concat(this.newEvents(sessionId));
    const { staked, paid } = wagerTotalsOf(events);
    const after = {
      ...round,
      format: this.formatNumber,
      status,
      events,
      staked,
      paid,
      players: this.players,
    };
    if (isOver) {
      after.deadline = null;
      after.endedAt = at;
      after.serverSeed = toHex(serverSeed);
      after.players = this.players.map((player) => ({
        ...player,
        ...wagerTotalsOf(events, player.seats),
      }));
    } else if (status === 'betting' && round.deadline !== null) {
      return { round: after, renewed: instance.renewed === true };
    } else {
      after.deadline = secondsAfter(facts.now, allowanceFor(status, config.terms));
    }
    return { round: after, renewed: false };
  }

  private newEvents(sessionId: string | undefined): RecordedEvent[] {
    const { round, at } = this.state;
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
