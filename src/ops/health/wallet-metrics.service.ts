import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Counter, Gauge, Histogram, type Registry } from 'prom-client';
import { Database } from '../../infra/db';
import { CALL_TYPES, sumOwedByOperator, WalletClient } from '../../wallet';

const BUCKETS = [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5];

type Owing = Awaited<ReturnType<typeof sumOwedByOperator>>;

/** The metrics of each operator's own wallet. */
@Injectable()
export class WalletMetricsService {
  private owing: Owing = [];

  constructor(
    private readonly database: Database,
    private readonly client: WalletClient,
  ) {}

  addTo(registry: Registry, timeoutMs: number): void {
    const shared = { labelNames: ['operator', 'type'], registers: [registry] };
    const latency = new Histogram({
      name: 'ventuno_wallet_call_seconds',
      help: 'Time until an operator’s wallet answered, or the call timed out',
      buckets: BUCKETS,
      ...shared,
    });
    const failures = new Counter({
      name: 'ventuno_wallet_call_failures_total',
      help: 'Attempts that an operator’s wallet neither took nor finally refused',
      ...shared,
    });
    this.client.exchanges.subscribe(({ operatorId: operator, type, seconds, failed }) => {
      latency.observe({ operator, type }, seconds);
      if (failed) failures.inc({ operator, type });
    });

    const owed: Gauge = new Gauge({
      name: 'ventuno_wallet_owed',
      help: 'Credits and rollbacks that an operator’s wallet has yet to take, in minor units',
      labelNames: ['operator', 'currency'],
      registers: [registry],
      collect: async () => {
        for (const { operator, currency, owed: amount } of await this.readOwing(timeoutMs)) {
          owed.set({ operator, currency }, amount);
          // `rate()` cannot see a series go from absent to 1.
          for (const type of [...CALL_TYPES, 'balance']) failures.inc({ operator, type }, 0);
        }
      },
    });
  }

  /** Gives NaN while the database is away or stalled, because the last amounts would look current. */
  private async readOwing(timeoutMs: number): Promise<Owing> {
    const late = sleep(timeoutMs, null, { ref: false });
    const sums = sumOwedByOperator(this.database).catch(() => null);
    const read = await Promise.race([sums, late]);
    return (this.owing = read ?? this.owing.map((known) => ({ ...known, owed: NaN })));
  }
}
