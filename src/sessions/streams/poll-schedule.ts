import type { Stream } from './stream';

/**
 * Says which streams a poll looks at: a part of them, and the more there are the smaller a part,
 * so that looking for news does not take the time that play needs.
 */
export class PollSchedule {
  private turn = 0;

  /** A stream is due once in as many polls as there are parts. */
  constructor(private readonly parts: { least: number; most: number; size: number }) {}

  due<Each extends Pick<Stream, 'serial'>>(streams: readonly Each[]): Each[] {
    const { least, most, size } = this.parts;
    // In steps, so that a stream that comes or goes seldom deals the parts anew.
    const parts = Math.min(least * Math.ceil(streams.length / size / least), most);
    this.turn += 1;
    return streams.filter(({ serial }) => serial % parts === this.turn % parts);
  }
}
