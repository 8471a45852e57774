import type { Writable } from 'node:stream';
import type { SessionCaller } from '../../access/caller';
import type { RoundView } from '../round.dto';
import type { StoredRound } from '../stored/stored-round';

export const EVENT_STREAM = 'text/event-stream';

/** Many rounds' worth. A reader this far behind is better off reconnecting. */
const MAX_UNSENT_BYTES = 256 * 1024;

/** One open response, and how far it has followed its table's chain of rounds. */
export class Stream {
  version = 0;

  constructor(
    readonly caller: SessionCaller,
    public roundId: string,
    private readonly response: Writable,
  ) {}

  show(round: StoredRound, view: RoundView): void {
    this.write(`event: round\ndata: ${JSON.stringify(view)}\n\n`);
    // Each round names the next, so none is missed, however quickly it begins and ends.
    this.roundId = round.endedAt ? round.nextRoundId : round.id;
    this.version = round.endedAt ? 0 : round.version;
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
