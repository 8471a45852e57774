import { Injectable } from '@nestjs/common';
import { Counter, Histogram, type Registry } from 'prom-client';
import { Database } from '../../infra/db';
import { CALL_TYPES, sumOwedByOperator, WalletClient } from '../../wallet';
import { addLabelledGauge } from './gauges';

const BUCKETS = [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5];

/** The metrics of each operator's own wallet. */
@Injectable()
export class WalletMetricsService {
  constructor(
    private readonly database: Database,
    private readonly client: WalletClient,
  ) {}

  addTo(registry: Registry): void {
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

    const owed = {
      name: 'ventuno_wallet_owed',
      help: 'Credits and rollbacks that an operator’s wallet has yet to take, in minor units',
    };
    addLabelledGauge(registry, { ...owed, labelNames: ['operator', 'currency'] }, async () => {
      const sums = await sumOwedByOperator(this.database);
      // `rate()` cannot see a series go from absent to 1.
      for (const { operator } of sums)
        for (const type of [...CALL_TYPES, 'balance']) failures.inc({ operator, type }, 0);
      return sums.map((sum) => ({ ...sum, value: sum.owed }));
    });
  }
}
