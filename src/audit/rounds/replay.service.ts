import { Injectable } from '@nestjs/common';
import { checkRecord, framesOf, REPLAY_CHECKS } from '../../evidence';
import { Refusal, UnreadableValue } from '../../infra/common';
import { nodeHashes } from '../../infra/crypto';
import { Database, SNAPSHOT, type Transaction } from '../../infra/db';
import { SealedLogService } from '../../log';
import { endedRecordOf, findListedPlayers, getRoundWithConfig, unpack } from '../../rounds';
import { findEntriesOfRound, WalletsService } from '../../wallet';
import { faultsInCopies } from './copies-check';
import { checkLedger } from './ledger-check';
import { checkLog } from './log-check';
import type { Replay } from './replay.dto';

@Injectable()
export class ReplayService {
  constructor(
    private readonly database: Database,
    private readonly wallets: WalletsService,
    private readonly log: SealedLogService,
  ) {}

  async replay(operatorId: string, id: string): Promise<Replay> {
    try {
      return await this.database.transaction(SNAPSHOT, (tx) => this.replayRows(tx, operatorId, id));
    } catch (error) {
      if (!(error instanceof UnreadableValue)) throw error;
      const detail = `The round's rows cannot be read: ${error.message}.`;
      const checks = [...REPLAY_CHECKS, 'ledger'].map((name) => ({ name, ok: false, detail }));
      return { verified: false, sealed: false, checks, frames: [] };
    }
  }

  private async replayRows(tx: Transaction, operatorId: string, id: string): Promise<Replay> {
    const row = await getRoundWithConfig(tx, operatorId, id);
    if (!row.endedAt) {
      throw new Refusal(
        'round_in_progress',
        'A round can be replayed once it has ended and shown its seed.',
      );
    }
    const record = endedRecordOf(unpack(row), row);
    const entries = await findEntriesOfRound(tx, operatorId, id);
    const copies = faultsInCopies(row, record, await findListedPlayers(tx, row));
    const { sealed, check } = await checkLog(tx, this.log, record);
    const checks = [
      ...checkRecord(nodeHashes, record).checks,
      checkLedger(record, this.wallets.getProvider(row.walletId).external, entries, copies),
      ...(check ? [check] : []),
    ];
    const verified = checks.every(({ ok }) => ok);
    return { verified, sealed, checks, frames: framesOf(record.events) };
  }
}
