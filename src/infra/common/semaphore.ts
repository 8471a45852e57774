/** However many keys are busy, each may have this many calls under way. */
const LEAST_SHARE = 8;

/**
 * Counts calls in flight by a key, such as an operator. The keys with calls in flight share `inAll` equally. A key
 * gets its share at once, even while others are above theirs, so another's slow receiver never delays it.
 */
export class Semaphore {
  private readonly taken = new Map<string, number>();
  private onFree: (() => void) | undefined;

  constructor(
    private readonly each: number,
    private readonly inAll = Infinity,
  ) {}

  isFull(key: string): boolean {
    const share = Math.max(LEAST_SHARE, this.inAll / this.taken.size);
    return (this.taken.get(key) ?? 0) >= Math.min(this.each, share);
  }

  get full(): string[] {
    return [...this.taken.keys()].filter((key) => this.isFull(key));
  }

  /** Resolves when the next call ends. Only the latest caller's promise resolves. */
  freed(): Promise<void> {
    return new Promise((resolve) => (this.onFree = resolve));
  }

  async during<T>(key: string, work: () => Promise<T>): Promise<T> {
    this.count(key, 1);
    try {
      return await work();
    } finally {
      this.count(key, -1);
      this.onFree?.();
    }
  }

  private count(key: string, change: number): void {
    const taken = (this.taken.get(key) ?? 0) + change;
    if (taken > 0) this.taken.set(key, taken);
    else this.taken.delete(key);
  }
}
