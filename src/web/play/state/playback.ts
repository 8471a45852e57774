import { computed, signal } from '@preact/signals';
import type { Round, RoundEvent } from '../../api/types';
import { sleep } from '../../common/time';

interface Showing {
  round: Round;
  /** How many of its events are on the felt. */
  count: number;
}

interface Cues {
  beatMs: () => number;
  onEvent: (event: RoundEvent, round: Round) => void;
  /** The last event of an ended round is on the felt. */
  onEnd: (round: Round) => void;
}

const BEATS: Record<string, number> = {
  card_dealt: 1,
  card_revealed: 1.6,
  action_taken: 0.6,
  hand_settled: 0.4,
};
const RESULT_MS = 2500;

/** Lays rounds on the felt one event at a time, however quickly and in whatever order copies come. */
export class Playback {
  readonly showing = signal<Showing | null>(null);

  /** The felt has caught up with the round on it. */
  readonly isStill = computed(() => {
    const showing = this.showing.value;
    return !showing || showing.count === showing.round.events.length;
  });

  private readonly waiting = new Map<string, Round>();
  private readonly seen = new Set<string>();
  private running = false;
  private resultShownUntil = 0;

  constructor(private readonly cues: Cues) {}

  /** Says whether this copy is the latest news of the table. `atOnce` skips the animation. */
  receive(round: Round, atOnce = false): boolean {
    const showing = this.showing.value;
    const isShowing = showing?.round.id === round.id;
    const known = isShowing ? showing.round : this.waiting.get(round.id);
    if (known ? !isAhead(round, known) : this.seen.has(round.id)) return false;
    this.seen.add(round.id);

    if (isShowing) this.showing.value = { round, count: showing.count };
    else if (atOnce && !showing) this.showing.value = { round, count: round.events.length };
    else this.waiting.set(round.id, round);
    const isLatest = ([...this.waiting.keys()].at(-1) ?? round.id) === round.id;
    void this.run();
    return isLatest;
  }

  /** Takes the cards off the felt. */
  clear(): void {
    this.showing.value = null;
  }

  private async run(): Promise<void> {
    if (this.running) return;
    this.running = true;
    try {
      while (!this.isStill.value || this.waiting.size > 0) await this.advance();
    } finally {
      this.running = false;
    }
  }

  private async advance(): Promise<void> {
    const showing = this.showing.value;
    const event = showing?.round.events[showing.count];
    const [next] = this.waiting.values();
    if (showing && event) {
      const { round, count } = showing;
      this.showing.value = { round, count: count + 1 };
      this.cues.onEvent(event, round);
      if (round.endedAt && this.isStill.value) {
        this.resultShownUntil = Date.now() + RESULT_MS;
        this.cues.onEnd(round);
      }
      await pause((BEATS[event.type] ?? 0) * this.cues.beatMs());
    } else if (next && showing && Date.now() < this.resultShownUntil) {
      // In short steps, as the player may clear the felt sooner.
      await sleep(100);
    } else if (next) {
      this.waiting.delete(next.id);
      this.showing.value = { round: next, count: 0 };
    }
  }
}

/** A deadline is renewed after an outage, with no new event to show for it. */
const isAhead = (round: Round, known: Round): boolean =>
  round.events.length === known.events.length
    ? (round.turn?.deadline ?? round.bettingClosesAt ?? '') >
      (known.turn?.deadline ?? known.bettingClosesAt ?? '')
    : round.events.length > known.events.length;

/** A hidden tab's timers crawl, and it would fall ever further behind the table. */
const pause = (ms: number) => (document.hidden ? Promise.resolve() : sleep(ms));
