/** Runs the work of each key one piece at a time, in order of arrival. */
export class Queues {
  private readonly tails = new Map<string, Promise<void>>();

  run<T>(key: string, work: () => Promise<T>): Promise<T> {
    const result = this.tails.get(key)?.then(work) ?? work();
    const leave = () => {
      if (this.tails.get(key) === tail) this.tails.delete(key);
    };
    const tail = result.then(leave, leave);
    this.tails.set(key, tail);
    return result;
  }
}
