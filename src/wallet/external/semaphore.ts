/** However many operators are busy, each may have this many calls under way. */
const LEAST_SHARE = 8;

/**
 * Counts calls in flight by operator. The operators with calls in flight share `inAll` equally. An operator
 * gets its share at once, even while others are above theirs, so another's slow wallet never delays it.
 */
export class Semaphore {
  private readonly taken = new Map<string, number>();
  private onFree: (() => void) | undefined;

  constructor(
    private readonly each: number,
    private readonly inAll = Infinity,
  ) {}

  isFull(operatorId: string): boolean {
    const share = Math.max(LEAST_SHARE, this.inAll / this.taken.size);
    return (this.taken.get(operatorId) ?? 0) >= Math.min(this.each, share);
  }

  get full(): string[] {
    return [...this.taken.keys()].filter((operatorId) => this.isFull(operatorId));
  }

  /** Resolves when the next call ends. Only the latest caller's promise resolves. */
  freed(): Promise<void> {
    return new Promise((resolve) => (this.onFree = resolve));
  }

  async during<T>(operatorId: string, work: () => Promise<T>): Promise<T> {
    this.count(operatorId, 1);
    try {
      return await work();
    } finally {
      this.count(operatorId, -1);
      this.onFree?.();
    }
  }

  private count(operatorId: string, change: number): void {
    const taken = (this.taken.get(operatorId) ?? 0) + change;
    if (taken > 0) this.taken.set(operatorId, taken);
    else this.taken.delete(operatorId);
  }
}
