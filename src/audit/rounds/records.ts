import { Injectable } from '@nestjs/common';
import { checkRecord } from '../../evidence/replay/checks';
import { REPLAY_CHECKS } from '../../evidence/replay/discrepancy';
import { framesOf } from '../../evidence/replay/frames';
import { Database, type Transaction } from '../../platform/database/database';
import { UnreadableValue } from '../../platform/database/faults';
import { sql } from '../../platform/database/sql';
import { nodeHashes } from '../../platform/node-hashes';
import { found, Refusal } from '../../platform/refusal';
import { endedRecordOf, recordOf } from '../../rounds/stored/record';
import { LogCheck } from '../log/log-check';
import { viewOfAuditEntry } from '../trail.dto';
import { AUDITED_ROUND, type AuditedRound, PINNED_TERMS } from './audited-round';
import { faultsInCopies } from './copies-check';
import { checkLedger, entriesOfRound } from './ledger-check';
import type { RoundAudit } from './record.dto';
import type { Replay } from './replay.dto';

/** Records are always built from the rows, so an edited row shows. */
@Injectable()
export class Records {
  constructor(
    private readonly database: Database,
    private readonly logCheck: LogCheck,
  ) {}

  get(operatorId: string, id: string): Promise<RoundAudit> {
    return this.database.snapshot(async (tx) => {
      const { round, entries } = await read(tx, operatorId, id);
      return { record: recordOf(round, round), ledger: entries.map(viewOfAuditEntry) };
    });
  }

  replay(operatorId: string, id: string): Promise<Replay> {
    return this.replayRows(operatorId, id).catch((error: unknown) => {
      if (!(error instanceof UnreadableValue)) throw error;
      const detail = `The round's rows cannot be read: ${error.message}.`;
      const checks = [...REPLAY_CHECKS, 'ledger'].map((name) => ({ name, ok: false, detail }));
      return { verified: false, sealed: false, checks, frames: [] };
    });
  }

  private replayRows(operatorId: string, id: string): Promise<Replay> {
    return this.database.snapshot(async (tx) => {
      const { round, entries } = await read(tx, operatorId, id);
      if (!round.endedAt) {
        throw new Refusal(
          'round_in_progress',
          'A round can be replayed once it has ended and shown its seed.',
        );
      }
      const record = endedRecordOf(round, round);
      const { sealed, check } = await this.logCheck.of(tx, record);
      const checks = [
        ...checkRecord(nodeHashes, record).checks,
        checkLedger(
          record,
          round.walletId !== null,
          entries,
          await faultsInCopies(tx, round, record),
        ),
        ...(check ? [check] : []),
      ];
      return {
        verified: checks.every(({ ok }) => ok),
        sealed,
        checks,
        frames: framesOf(record.events),
      };
    });
  }
}

async function read(tx: Transaction, operatorId: string, id: string) {
  const [round] = await tx.rows(sql<AuditedRound>`
    SELECT ${AUDITED_ROUND} FROM rounds r ${PINNED_TERMS} WHERE (r.operator_id, r.id) = (${operatorId}, ${id})`);
  return {
    round: found(round, `round ${id}`),
    entries: await tx.rows(entriesOfRound(operatorId, id)),
  };
}
