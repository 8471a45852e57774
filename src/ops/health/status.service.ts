import { Injectable } from '@nestjs/common';
import { Database, only } from '../../infra/db';
import { HeavyReads, type RequestContext } from '../../infra/http';
import { sumOwedByCurrency } from '../../wallet';
import { SelfCheckService } from '../self-check/self-check.service';
import type { AuditStatus } from './status.dto';
import { findAlarms, lagsOf, witnessStandings } from './status.repository';

/** Gives an operator its own part of what readiness and the metrics tell the host. */
@Injectable()
export class StatusService {
  constructor(
    private readonly database: Database,
    private readonly heavy: HeavyReads,
    private readonly integrity: SelfCheckService,
  ) {}

  async get(ctx: RequestContext): Promise<AuditStatus> {
    const { operatorId } = ctx;
    const { intact } = await this.integrity.latest();
    // This never reads a standby, because the standby's lag or clock would look like the sealer's lag.
    const primary = this.database;
    return this.heavy.step(ctx, async () => ({
      ...only(await primary.rows(lagsOf(operatorId))),
      alarms: await findAlarms(primary, operatorId),
      owed: await sumOwedByCurrency(primary, operatorId),
      witnesses: await primary.rows(witnessStandings(operatorId)),
      intact,
    }));
  }
}
