import { Injectable } from '@nestjs/common';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { Refusal } from '../../infra/common';
import { Settings } from '../../infra/config';
import { hashOf } from './credentials';

/** A key speaks for a whole casino, so it may make this many times a session's requests. */
export const KEY_ALLOWANCE = 20;

/** A partner's key may make this many times one operator's requests, in all. */
const PARTNER_ALLOWANCE = 10;

/** Counts each caller's requests, a second at a time. Each server counts its own. */
@Injectable()
export class RateLimiter {
  private readonly counter = new RateLimiterMemory({
    points: Number.MAX_SAFE_INTEGER,
    duration: 1,
  });

  constructor(private readonly settings: Settings) {}

  /** Each operator has its own count, so that one busy casino does not stop its partner's other casinos. */
  async consumeAt(operatorId: string, key: string): Promise<void> {
    await this.consume(hashOf(`${key} ${operatorId}`), KEY_ALLOWANCE);
    await this.consume(`${key} anywhere`, KEY_ALLOWANCE * PARTNER_ALLOWANCE);
  }

  async consume(caller: string, allowance = 1): Promise<void> {
    const perSecond = Math.ceil(this.settings.rateLimit * allowance);
    if (perSecond > 0 && (await this.counter.consume(caller)).consumedPoints > perSecond)
      throw new Refusal('rate_limited', `The limit is ${perSecond} requests a second.`);
  }
}
