const WINDOW_MS = 5000;
const PLAYERS_FOR_EACH_MS = 50;
const MAX_LINGER_MS = 20;

/**
 * Says how long a batch should wait for more items. Most of a transaction's cost does not depend on its
 * size, so waiting pays when many players are active. With few players, a wait would gather nothing.
 */
export class Linger {
  private players = new Set<string>();
  private playersBefore = 0;
  private windowEndsAt = 0;

  get ms(): number {
    const isCurrent = performance.now() < this.windowEndsAt;
    const count = isCurrent ? Math.max(this.players.size, this.playersBefore) : 0;
    return Math.min(Math.floor(count / PLAYERS_FOR_EACH_MS), MAX_LINGER_MS);
  }

  notePlayer(key: string): void {
    const now = performance.now();
    if (now >= this.windowEndsAt) {
      this.playersBefore = now < this.windowEndsAt + WINDOW_MS ? this.players.size : 0;
      this.players = new Set();
      this.windowEndsAt = now + WINDOW_MS;
    }
    this.players.add(key);
  }
}
