import { Injectable } from '@nestjs/common';
import { Database } from '../infra/db';
import { Scheduler } from '../infra/jobs';
import { pruneDeliveries, WEBHOOKS_TO_PRUNE } from './deliveries.repository';

const AT_ONCE = 1000;
const REST = 4;

/** Deletes old deliveries, and all deliveries of a deleted webhook. */
@Injectable()
export class DeliveryPrunerService {
  constructor(
    private readonly database: Database,
    private readonly scheduler: Scheduler,
  ) {
    scheduler.every(60_000, 'dropping old webhook deliveries', () => this.prune());
  }

  /** Returns true if more deliveries are waiting to be deleted. */
  private async prune(): Promise<boolean> {
    let more = false;
    for (const webhook of await this.database.rows(WEBHOOKS_TO_PRUNE)) {
      const pruned = await this.scheduler.paced(REST, () =>
        this.database.rows(pruneDeliveries(webhook, AT_ONCE)),
      );
      more ||= pruned && pruned.length === AT_ONCE;
    }
    return more;
  }
}
