import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { Refusal } from '../../infra/common';
import { Settings } from '../../infra/config';

const FREE_MISSES = 10;
const MISSES_COUNT_FOR_SECONDS = 5;
const PAUSE_MS = 200;
/** As many as one query can look up. */
const MAX_WAITING = 256;

const tooMany = () =>
  new Refusal('rate_limited', 'Too many unknown keys and tokens are being sent to this server.');

/**
 * Bounds the cost of unknown credentials. They cannot simply be refused, because a valid key is also
 * unknown at first. So after a few misses they wait, and are then looked up in one query.
 */
@Injectable()
export class FailedAuthThrottle {
  private readonly familiar = new LRUCache<string, true>({ max: 100_000 });
  private readonly misses = new RateLimiterMemory({
    points: FREE_MISSES,
    duration: MISSES_COUNT_FOR_SECONDS,
  });
  private waiting = 0;
  private pause: Promise<void> | undefined;

  constructor(private readonly settings: Settings) {}

  async identify<Caller>(
    hash: string,
    lookUp: () => Promise<Caller | null>,
    looksGenuine = () => false,
  ) {
    const mustWait = !this.familiar.get(hash) && (await this.isFlooded()) && !looksGenuine();
    if (mustWait) await this.waitForOthers();
    const caller = await lookUp();
    if (caller) {
      this.familiar.set(hash, true);
      return caller;
    }
    this.familiar.delete(hash);
    await this.misses.penalty('all');
    if (mustWait && this.settings.rateLimit > 0) throw tooMany();
    return null;
  }

  private async isFlooded(): Promise<boolean> {
    return (await this.misses.get('all'))?.remainingPoints === 0;
  }

  private waitForOthers(): Promise<void> {
    if (this.waiting >= MAX_WAITING) throw tooMany();
    this.waiting += 1;
    return (this.pause ??= sleep(PAUSE_MS).then(() => {
      this.pause = undefined;
      this.waiting = 0;
    }));
  }
}
