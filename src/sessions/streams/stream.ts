import type { Writable } from 'node:stream';
import type { SessionCaller } from '../../access/caller';
import type { RoundView } from '../../rounds/round.dto';

export const EVENT_STREAM = 'text/event-stream';

/** Many rounds' worth. A reader this far behind is better off reconnecting. */
const MAX_UNSENT_BYTES = 256 * 1024;

/** One open response, and how far it has followed its table's chain of rounds. */
export class Stream {
  /** Of its place, when it last looked. */
  version = 0;

  constructor(
    readonly caller: SessionCaller,
    public roundId: string,
    private readonly response: Writable,
  ) {}

  show(view: RoundView): void {
    this.write(`event: round\ndata: ${JSON.stringify(view)}\n\n`);
  }

  follow(roundId: string, version: number): void {
    this.roundId = roundId;
    this.version = version;
  }

  heartbeat(): void {
    this.write(': heartbeat\n\n');
  }

  end(): void {
    // What a stalled reader has not taken would keep the connection open for good.
    if (this.response.writableLength > 0) this.response.destroy();
    else this.response.end();
  }

  private write(text: string): void {
    if (this.response.writableEnded) return;
    if (this.response.writableLength > MAX_UNSENT_BYTES) this.response.destroy();
    else this.response.write(text);
  }
}
