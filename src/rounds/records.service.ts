import { Injectable } from '@nestjs/common';
import { Database, SNAPSHOT } from '../infra/db';
import { findKeyName } from '../operators';
import { findCallsOfRound, findEntriesOfRound, viewOfAuditEntry } from '../wallet';
import type { RoundAudit } from './record.dto';
import { findFinish, getRoundWithConfig } from './rounds.repository';
import { recordOf } from './stored/record';
import { unpack } from './stored/stored-round';

/** Records are always built from the rows, so an edited row shows. */
@Injectable()
export class RecordsService {
  constructor(private readonly database: Database) {}

  get(operatorId: string, id: string): Promise<RoundAudit> {
    return this.database.transaction(SNAPSHOT, async (tx) => {
      const row = await getRoundWithConfig(tx, operatorId, id);
      const entries = await findEntriesOfRound(tx, operatorId, id);
      const walletCalls = await findCallsOfRound(tx, operatorId, id);
      return {
        record: recordOf(unpack(row), row),
        ledger: entries.map(viewOfAuditEntry),
        voidKeyName: row.voidKeyId && (await findKeyName(tx, operatorId, row.voidKeyId)),
        finish: await findFinish(tx, operatorId, id),
        walletCalls,
      };
    });
  }
}
