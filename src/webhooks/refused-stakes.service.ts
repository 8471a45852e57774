import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Scheduler } from '../infra/jobs';
import { CommandsService } from '../rounds';
import { CollectorService } from './collector.service';
import { limitReached, type WebhookEvent } from './events';

/** Sends `limit.reached` when a player's own limit refuses a stake. */
@Injectable()
export class RefusedStakesService {
  /** A player who keeps trying costs the database nothing more. */
  private readonly published = new LRUCache<string, true>({ max: 10_000, ttl: 60_000 });

  constructor(
    private readonly collector: CollectorService,
    commands: CommandsService,
    scheduler: Scheduler,
  ) {
    commands.refusals.subscribe(({ sender: { operatorId, playerId, currency }, refusal }) => {
      const { limit } = refusal.extra;
      // A session's cap never resets, and is no limit of the player's.
      if (!limit?.resetsAt) return;
      const event = limitReached(operatorId, {
        playerId,
        currency,
        ...limit,
        resetsAt: limit.resetsAt,
      });
      if (!this.published.has(event.id))
        void scheduler.detach('announcing a limit', this.publish(operatorId, event));
    });
  }

  private async publish(operatorId: string, event: WebhookEvent): Promise<void> {
    this.published.set(event.id, true);
    try {
      await this.collector.publish(operatorId, [event]);
    } catch (error) {
      this.published.delete(event.id);
      throw error;
    }
  }
}
