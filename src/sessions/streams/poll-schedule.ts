import type { Stream } from './stream';

const STREAMS_IN_A_PART = 50;
const MAX_PARTS = 40;

/** Says which streams a poll looks at. The more streams there are, the less often each is due, so that polls leave time for play. */
export class PollSchedule {
  private turn = 0;

  due<Each extends Pick<Stream, 'serial' | 'isDue'>>(streams: readonly Each[]): Each[] {
    const parts = Math.min(Math.ceil(streams.length / STREAMS_IN_A_PART), MAX_PARTS);
    this.turn += 1;
    return streams.filter(({ serial, isDue }) => isDue || serial % parts === this.turn % parts);
  }
}
