import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Refusal } from '../../infra/common';
import { Settings } from '../../infra/config';

/** A key speaks for a whole casino, so it may make this many times a session's requests. */
export const KEY_ALLOWANCE = 20;

/** A token bucket for each caller, holding one second's requests. Each server counts its own. */
@Injectable()
export class RateLimiter {
  private readonly buckets = new LRUCache<string, { tokens: number; at: number }>({ max: 50_000 });

  constructor(private readonly settings: Settings) {}

  consume(caller: string, allowance = 1): void {
    const perSecond = this.settings.rateLimit * allowance;
    if (perSecond === 0) return;
    const at = performance.now();
    const last = this.buckets.get(caller) ?? { tokens: perSecond, at };
    const tokens = Math.min(perSecond, last.tokens + ((at - last.at) / 1000) * perSecond);
    if (tokens < 1) {
      throw new Refusal('rate_limited', `The limit is ${perSecond} requests a second.`);
    }
    this.buckets.set(caller, { tokens: tokens - 1, at });
  }
}
