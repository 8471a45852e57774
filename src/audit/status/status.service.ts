import { Injectable } from '@nestjs/common';
import { type Asker, HeavyReads } from '../../platform/heavy-reads';
import { WalletCallsRepository } from '../../wallet/external/wallet-calls.repository';
import { IntegrityService } from '../integrity/integrity.service';
import type { AuditStatus } from './status.dto';
import { StatusRepository } from './status.repository';

/** What readiness and the metrics tell the host, for one operator. */
@Injectable()
export class StatusService {
  constructor(
    private readonly heavy: HeavyReads,
    private readonly status: StatusRepository,
    private readonly calls: WalletCallsRepository,
    private readonly integrity: IntegrityService,
  ) {}

  async of(asker: Asker): Promise<AuditStatus> {
    const { operatorId } = asker;
    const { intact } = await this.integrity.latest();
    return this.heavy.step(asker, async (reader) => ({
      ...(await this.status.lags(reader, operatorId)),
      alarms: await this.status.alarms(reader, operatorId),
      owed: await this.calls.owedByCurrency(reader, operatorId),
      witnesses: await this.status.witnesses(reader, operatorId),
      intact,
    }));
  }
}
