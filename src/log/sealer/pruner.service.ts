import { Injectable } from '@nestjs/common';
import { LOG_NAMES } from '../../evidence';
import { Database, type Owned, sql } from '../../infra/db';
import { Scheduler } from '../../infra/jobs';
import { deleteCheckpoints, oldCheckpoints } from '../checkpoints.repository';
import type { LogId } from '../logs';
import { SealedLogService } from '../sealed-log.service';

const AT_ONCE = 1000;
const REST = 20;

/** Deletes old checkpoints. A busy log gets four a second, and the latest proves all that the earlier ones did. */
@Injectable()
export class PrunerService {
  constructor(
    private readonly database: Database,
    private readonly sealed: SealedLogService,
    private readonly scheduler: Scheduler,
  ) {
    scheduler.every(60_000, 'dropping old checkpoints', () => this.prune());
  }

  /** Returns true if more checkpoints are waiting to be deleted. */
  async prune(): Promise<boolean> {
    let more = false;
    const operators = await this.database.rows(sql<Owned>`SELECT id AS operator_id FROM operators`);
    for (const { operatorId } of operators) {
      for (const name of LOG_NAMES)
        more = (await this.scheduler.paced(REST, () => this.dropOld({ operatorId, name }))) || more;
    }
    return more;
  }

  /** Nothing is deleted while the latest checkpoint is forged, because a repair of the log needs a genuine checkpoint. */
  private async dropOld(log: LogId): Promise<boolean> {
    const old = await this.database.rows(oldCheckpoints(log, AT_ONCE));
    const head = old.length > 0 && (await this.sealed.verifyLatest(this.database, log));
    const sizes = head ? old.map(({ size }) => size).filter((size) => size < head.size) : [];
    if (sizes.length > 0) await this.database.rows(deleteCheckpoints(log, sizes));
    return sizes.length === AT_ONCE;
  }
}
