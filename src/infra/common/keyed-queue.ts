import { Refusal } from './refusal';

export interface Bounds {
  /** How many may run at once, over all keys. No limit by default. */
  inAll?: number;
  /** How many may run at once for one key; 1 by default. */
  each?: number;
  /** How many may wait for one key. */
  maxWaiting: number;
  maxWaitMs: number;
}

interface Line {
  running: number;
  waiting: Set<() => void>;
}

const busy = () =>
  new Refusal('unavailable', 'Too many requests are waiting. Send the same request again.');

export const callerLeft = (): Refusal => new Refusal('unavailable', 'The caller has left.');

/** A bounded queue for each key, such as an operator. The keys take turns, so none starves another. */
export class KeyedQueue {
  private readonly lines = new Map<string, Line>();
  /** The lines that could start one more, in the order in which they will. */
  private readonly next = new Set<Line>();
  private readonly bounds: Required<Bounds>;
  private running = 0;

  constructor(bounds: Bounds) {
    this.bounds = { inAll: Infinity, each: 1, ...bounds };
  }

  get underWay(): number {
    return this.running;
  }

  async run<T>(key: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const leave = await this.take(key, signal);
    try {
      return await work();
    } finally {
      leave();
    }
  }

  /** Waits for a turn, and gives the function that ends it. */
  async take(key: string, signal?: AbortSignal): Promise<() => void> {
    if (signal?.aborted) throw callerLeft();
    const line = this.lines.get(key) ?? { running: 0, waiting: new Set() };
    this.lines.set(key, line);
    if (line.running < this.bounds.each && this.running < this.bounds.inAll) this.count(line, 1);
    else await this.waitIn(key, line, signal);
    return () => {
      this.count(line, -1);
      this.review(key, line);
      this.startNext();
    };
  }

  private waitIn(key: string, line: Line, signal?: AbortSignal): Promise<void> {
    if (line.waiting.size >= this.bounds.maxWaiting) throw busy();
    return new Promise((resolve, reject) => {
      const stopWaiting = (refusal?: Refusal) => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', onAbort);
        line.waiting.delete(start);
        this.review(key, line);
        if (refusal) reject(refusal);
        else resolve();
      };
      const start = () => stopWaiting();
      const onAbort = () => stopWaiting(callerLeft());
      const timer = setTimeout(() => stopWaiting(busy()), this.bounds.maxWaitMs);
      signal?.addEventListener('abort', onAbort);
      line.waiting.add(start);
      this.review(key, line);
    });
  }

  private startNext(): void {
    const [line] = this.next;
    if (!line) return;
    const [start] = line.waiting;
    this.next.delete(line);
    this.count(line, 1);
    start?.();
  }

  private count(line: Line, change: number): void {
    line.running += change;
    this.running += change;
  }

  private review(key: string, line: Line): void {
    if (line.waiting.size > 0 && line.running < this.bounds.each) this.next.add(line);
    else this.next.delete(line);
    if (line.waiting.size + line.running === 0) this.lines.delete(key);
  }
}
