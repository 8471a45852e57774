/** Counts calls in flight by operator, so that one slow wallet cannot take what all of them need. */
export class Slots {
  private readonly taken = new Map<string, number>();

  constructor(private readonly each: number) {}

  isFull(operatorId: string): boolean {
    return (this.taken.get(operatorId) ?? 0) >= this.each;
  }

  get full(): string[] {
    return [...this.taken.keys()].filter((operatorId) => this.isFull(operatorId));
  }

  async during<T>(operatorId: string, work: () => Promise<T>): Promise<T> {
    this.count(operatorId, 1);
    try {
      return await work();
    } finally {
      this.count(operatorId, -1);
    }
  }

  private count(operatorId: string, change: number): void {
    this.taken.set(operatorId, (this.taken.get(operatorId) ?? 0) + change);
  }
}
