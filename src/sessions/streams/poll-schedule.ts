import type { Stream } from './stream';

const STREAMS_IN_A_PART = 50;
const MAX_PARTS = 20;

/** Says which streams a poll looks at. The more streams there are, the less often each is due, so that polls leave time for play. */
export class PollSchedule {
  private turn = 0;

  /** Gives the streams whose player has just played, and a part of those that have waited long enough. */
  take<Each extends Pick<Stream, 'polledInTurn' | 'isDue'>>(streams: readonly Each[]): Each[] {
    const parts = Math.min(Math.ceil(streams.length / STREAMS_IN_A_PART), MAX_PARTS);
    const turn = ++this.turn;
    const waited = streams.filter(
      ({ isDue, polledInTurn }) => !isDue && turn - polledInTurn >= parts,
    );
    const due = [
      ...streams.filter(({ isDue }) => isDue),
      ...waited.slice(0, Math.ceil(streams.length / parts)),
    ];
    for (const stream of due) Object.assign(stream, { isDue: false, polledInTurn: turn });
    return due;
  }
}
