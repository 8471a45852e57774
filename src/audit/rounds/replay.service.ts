import { Injectable } from '@nestjs/common';
import { checkRecord } from '../../evidence/replay/checks';
import { REPLAY_CHECKS } from '../../evidence/replay/discrepancy';
import { framesOf } from '../../evidence/replay/frames';
import { Database, type Transaction } from '../../platform/database/database';
import { UnreadableValue } from '../../platform/database/faults';
import { nodeHashes } from '../../platform/node-hashes';
import { Refusal } from '../../platform/refusal';
import { RoundsRepository } from '../../rounds/rounds.repository';
import { endedRecordOf } from '../../rounds/stored/record';
import { unpack } from '../../rounds/stored/stored-round';
import { LedgerRepository } from '../../wallet/ledger.repository';
import { WalletsService } from '../../wallet/wallets.service';
import { LogCheckService } from '../log/log-check.service';
import { faultsInCopies } from './copies-check';
import { checkLedger } from './ledger-check';
import type { Replay } from './replay.dto';

@Injectable()
export class ReplayService {
  constructor(
    private readonly database: Database,
    private readonly rounds: RoundsRepository,
    private readonly ledger: LedgerRepository,
    private readonly wallets: WalletsService,
    private readonly logCheck: LogCheckService,
  ) {}

  async replay(operatorId: string, id: string): Promise<Replay> {
    try {
      return await this.database.snapshot((tx) => this.replayRows(tx, operatorId, id));
    } catch (error) {
      if (!(error instanceof UnreadableValue)) throw error;
      const detail = `The round's rows cannot be read: ${error.message}.`;
      const checks = [...REPLAY_CHECKS, 'ledger'].map((name) => ({ name, ok: false, detail }));
      return { verified: false, sealed: false, checks, frames: [] };
    }
  }

  private async replayRows(tx: Transaction, operatorId: string, id: string): Promise<Replay> {
    const row = await this.rounds.withTerms(tx, operatorId, id);
    if (!row.endedAt) {
      throw new Refusal(
        'round_in_progress',
        'A round can be replayed once it has ended and shown its seed.',
      );
    }
    const record = endedRecordOf(unpack(row), row);
    const entries = await this.ledger.ofRound(tx, operatorId, id);
    const copies = faultsInCopies(row, record, await this.rounds.listedUnder(tx, row));
    const { sealed, check } = await this.logCheck.of(tx, record);
    const checks = [
      ...checkRecord(nodeHashes, record).checks,
      checkLedger(record, this.wallets.purse(row.walletId).external, entries, copies),
      ...(check ? [check] : []),
    ];
    return {
      verified: checks.every(({ ok }) => ok),
      sealed,
      checks,
      frames: framesOf(record.events),
    };
  }
}
