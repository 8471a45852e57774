import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/db';
import { HeavyReads, type RequestContext } from '../../infra/http';
import { WalletCallsRepository } from '../../wallet';
import { SelfCheckService } from '../self-check/self-check.service';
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
    private readonly integrity: SelfCheckService,
  ) {}

  async get(ctx: RequestContext): Promise<AuditStatus> {
    const { operatorId } = ctx;
    const { intact } = await this.integrity.latest();
    // Never a standby, whose lag or clock would pass for the sealer's.
    const reader = this.database;
    return this.heavy.step(ctx, async () => ({
      ...(await this.status.readLags(reader, operatorId)),
      alarms: await this.status.findAlarms(reader, operatorId),
      owed: await this.calls.sumOwedByCurrency(reader, operatorId),
      witnesses: await this.status.findWitnesses(reader, operatorId),
      intact,
    }));
  }
}
