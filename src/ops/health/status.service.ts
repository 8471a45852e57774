import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/db';
import { type Asker, HeavyReads } from '../../infra/http';
import { WalletCallsRepository } from '../../wallet';
import { IntegrityService } from '../self-check/integrity.service';
import type { AuditStatus } from './status.dto';
import { StatusRepository } from './status.repository';

/** What readiness and the metrics tell the host, for one operator. */
@Injectable()
export class StatusService {
  constructor(
    private readonly database: Database,
    private readonly heavy: HeavyReads,
    private readonly status: StatusRepository,
    private readonly calls: WalletCallsRepository,
    private readonly integrity: IntegrityService,
  ) {}

  async of(asker: Asker): Promise<AuditStatus> {
    const { operatorId } = asker;
    const { intact } = await this.integrity.latest();
    // Never a standby, whose lag or clock would pass for the sealer's.
    const reader = this.database;
    return this.heavy.step(asker, async () => ({
      ...(await this.status.lags(reader, operatorId)),
      alarms: await this.status.alarms(reader, operatorId),
      owed: await this.calls.owedByCurrency(reader, operatorId),
      witnesses: await this.status.witnesses(reader, operatorId),
      intact,
    }));
  }
}
