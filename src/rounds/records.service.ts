import { Injectable } from '@nestjs/common';
import { Database, SNAPSHOT } from '../infra/db';
import { KeysRepository } from '../operators';
import { LedgerRepository, viewOfAuditEntry, WalletCallsRepository } from '../wallet';
import type { RoundAudit } from './record.dto';
import { RoundsRepository } from './rounds.repository';
import { recordOf } from './stored/record';
import { unpack } from './stored/stored-round';

/** Records are always built from the rows, so an edited row shows. */
@Injectable()
export class RecordsService {
  constructor(
    private readonly database: Database,
    private readonly rounds: RoundsRepository,
    private readonly ledger: LedgerRepository,
    private readonly calls: WalletCallsRepository,
    private readonly keys: KeysRepository,
  ) {}

  get(operatorId: string, id: string): Promise<RoundAudit> {
    return this.database.transaction(SNAPSHOT, async (tx) => {
      const row = await this.rounds.findWithConfig(tx, operatorId, id);
      const entries = await this.ledger.findByRound(tx, operatorId, id);
      const walletCalls = await this.calls.findByRound(tx, operatorId, id);
      return {
        record: recordOf(unpack(row), row),
        ledger: entries.map(viewOfAuditEntry),
        voidKeyName: row.voidKeyId && (await this.keys.findName(tx, operatorId, row.voidKeyId)),
        walletCalls,
      };
    });
  }
}
