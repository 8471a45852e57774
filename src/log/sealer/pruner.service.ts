import { Injectable } from '@nestjs/common';
import { LOG_NAMES } from '../../evidence';
import { Database } from '../../infra/db';
import { Scheduler } from '../../infra/jobs';
import type { LogId } from '../logs';
import { SealedLogService } from '../sealed-log.service';
import { PrunerRepository } from './pruner.repository';

const AT_ONCE = 1000;
const REST = 20;

/** A busy log is signed four times a second, and its latest checkpoint proves all that the earlier ones did. */
@Injectable()
export class PrunerService {
  constructor(
    private readonly database: Database,

    private readonly checkpoints: PrunerRepository,
    private readonly sealed: SealedLogService,
    private readonly scheduler: Scheduler,
  ) {
    scheduler.every(60_000, 'dropping old checkpoints', () => this.prune());
  }

  /** Says whether more are waiting. */
  async prune(): Promise<boolean> {
    let more = false;
    for (const operatorId of await this.checkpoints.findOperatorIds(this.database)) {
      for (const name of LOG_NAMES)
        more = (await this.scheduler.paced(REST, () => this.dropOld({ operatorId, name }))) || more;
    }
    return more;
  }

  /** None goes while the latest is forged, since the log can be put right only from a true one. */
  private async dropOld(log: LogId): Promise<boolean> {
    const old = await this.checkpoints.findOld(this.database, log, AT_ONCE);
    const head = old.length > 0 && (await this.sealed.signedHead(this.database, log));
    const sizes = head ? old.filter((size) => size < head.size) : [];
    if (sizes.length > 0) await this.checkpoints.drop(this.database, log, sizes);
    return sizes.length === AT_ONCE;
  }
}
