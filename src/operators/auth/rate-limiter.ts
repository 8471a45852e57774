import { Injectable } from '@nestjs/common';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { Refusal } from '../../infra/common';
import { Settings } from '../../infra/config';

/** A key speaks for a whole casino, so it may make this many times a session's requests. */
export const KEY_ALLOWANCE = 20;

/** Counts each caller's requests, a second at a time. Each server counts its own. */
@Injectable()
export class RateLimiter {
  private readonly counter = new RateLimiterMemory({
    points: Number.MAX_SAFE_INTEGER,
    duration: 1,
  });

  constructor(private readonly settings: Settings) {}

  async consume(caller: string, allowance = 1): Promise<void> {
    const perSecond = this.settings.rateLimit * allowance;
    if (perSecond > 0 && (await this.counter.consume(caller)).consumedPoints > perSecond)
      throw new Refusal('rate_limited', `The limit is ${perSecond} requests a second.`);
  }
}
