import type { Writable } from 'node:stream';
import type { SessionCaller } from '../../operators';
import type { RoundView } from '../../rounds';
import type { EventName } from './stream.dto';

export const EVENT_STREAM = 'text/event-stream';

/** Many rounds' worth. A reader this far behind is better off reconnecting. */
const MAX_UNSENT_BYTES = 256 * 1024;
const LAST_WORDS_MS = 1000;
const HEARTBEAT_MS = 5000;

/** JSON allows these three characters in a string, but some readers take them for the end of a line. */
const toOneLine = (view: object): string =>
  JSON.stringify(view).replace(
    /[\u0085\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** One open response, and how far it has followed its table's chain of rounds. */
export class Stream {
  polledInTurn = -Infinity;
  /** The version of the table instance that this stream has seen. */
  version = 0;
  /** Its player has just played on this server, so the next poll looks at it out of turn. */
  isDue = false;
  /** The last round that it was sent, while that says that money is owed. */
  owing: RoundView | undefined;

  /** Each write restarts this timer, so a heartbeat is sent only after a silence. */
  private readonly silence = setInterval(() => this.heartbeat(), HEARTBEAT_MS).unref();

  constructor(
    readonly caller: SessionCaller,
    public roundId: string,
    private readonly response: Writable,
    private readonly events: readonly string[],
  ) {
    response.on('close', () => clearInterval(this.silence));
  }

  wants(event: EventName): boolean {
    return this.events.includes(event);
  }

  show(event: EventName, view: object): void {
    this.write(`event: ${event}\ndata: ${toOneLine(view)}\n\n`);
  }

  showRound(view: RoundView): void {
    this.owing = view.owed > 0 ? view : undefined;
    this.show('round', view);
  }

  /** A command and a poll can overtake each other, and the older copy must not be sent last. */
  isBehind(roundId: string, version: number): boolean {
    return this.roundId === roundId && this.version < version;
  }

  follow(roundId: string, version: number): void {
    this.roundId = roundId;
    this.version = version;
  }

  heartbeat(): void {
    this.write(': heartbeat\n\n');
  }

  end(): void {
    this.response.end();
    // What a stalled reader has not taken would keep the connection open for good.
    const dropIfStalled = () => this.response.writableFinished || this.response.destroy();
    setTimeout(dropIfStalled, LAST_WORDS_MS).unref();
  }

  private write(text: string): void {
    if (this.response.writableEnded) return;
    this.silence.refresh();
    if (this.response.writableLength > MAX_UNSENT_BYTES) this.response.destroy();
    else this.response.write(text);
  }
}
