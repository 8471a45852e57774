/** Counts calls in flight by operator, so that one slow wallet cannot take what all of them need. */
export class Slots {
  private readonly taken = new Map<string, number>();
  private takenInAll = 0;
  private onFree: (() => void) | undefined;

  constructor(
    private readonly each: number,
    private readonly inAll = Infinity,
  ) {}

  isFull(operatorId: string): boolean {
    return this.room === 0 || (this.taken.get(operatorId) ?? 0) >= this.each;
  }

  get full(): string[] {
    return [...this.taken.keys()].filter((operatorId) => this.isFull(operatorId));
  }

  get room(): number {
    return Math.max(0, this.inAll - this.takenInAll);
  }

  /** Resolves when the next call ends. It serves one waiter, the latest. */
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
    this.taken.set(operatorId, (this.taken.get(operatorId) ?? 0) + change);
    this.takenInAll += change;
  }
}
