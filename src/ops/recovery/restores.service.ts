import { Injectable } from '@nestjs/common';
import { UsageError } from '../../infra/common';
import {
  adoptRun,
  Database,
  HALTS,
  MAINTENANCE,
  RestoreGuard,
  SERVERS_OF_THIS_RUN,
} from '../../infra/db';
import { ChangesService, hostChange, OperatorsService } from '../../operators';
import { ConnectionsService } from '../../wallet';
import { WebhooksService } from '../../webhooks';
import { WitnessesService } from '../../witnesses';
import { type Recovered, RecoveryService } from './recovery.service';

type Report = (recovered: Recovered) => void;

/** Lets play go on after the database was restored, copied or moved. */
@Injectable()
export class RestoresService {
  constructor(
    private readonly database: Database,
    private readonly guard: RestoreGuard,
    private readonly recovery: RecoveryService,
    private readonly operators: OperatorsService,
    private readonly wallets: ConnectionsService,
    private readonly witnesses: WitnessesService,
    private readonly webhooks: WebhooksService,
    private readonly changes: ChangesService,
  ) {}

  /** Play is halted until the last operator is done, so it is safe to interrupt and to run again. */
  async recover(reason: string, report: Report): Promise<void> {
    const operatorIds = await this.findOperators();
    await this.guard.whileRecovering(async () => {
      for (const id of operatorIds) report(await this.recovery.recover(id, reason));
    });
  }

  /** A copy has production's keys, so a wallet, witness or webhook would take its calls for real. */
  async prepareCopy(reason: string, report: Report): Promise<void> {
    const operatorIds = await this.findOperators();
    if ((await this.database.rows(SERVERS_OF_THIS_RUN)).length > 0)
      throw new UsageError(
        'Servers are running on this database, or have played on it since PostgreSQL started, so it may be production. If this database is the copy, stop its servers and restart its PostgreSQL.',
      );
    for (const id of operatorIds) {
      await this.wallets.disconnectAll(id, reason);
      await this.webhooks.deleteAll(id, reason);
    }
    for (const { operatorId, key } of await this.witnesses.list())
      await this.witnesses.remove(operatorId, { key }, reason);
    await this.recover(reason, report);
  }

  /** Trusts the host that nothing was lost, unless the database shows a loss. */
  async confirmMove(reason: string): Promise<void> {
    const operatorIds = await this.findOperators();
    await this.database.transaction(MAINTENANCE, async (tx) => {
      const found = await this.guard.load(tx);
      if (found.halt) throw new UsageError(`--nothing-lost cannot be used. ${HALTS[found.halt]}`);
      if (found.isSameDatabase && found.isSameRun) return;
      if (!found.hasSameTables && found.secondsSinceCutOff !== null)
        throw new UsageError(
          '--nothing-lost cannot be used, because this dump was taken while a server was running. Stop the servers with SIGTERM and move the database again, or run "ventuno recover".',
        );
      await tx.rows(adoptRun(found, true));
      for (const id of operatorIds)
        await this.changes.record(tx, ...hostChange(id, { action: 'database_moved', reason }));
    });
  }

  private async findOperators(): Promise<string[]> {
    // A database whose partners have no operator yet can be halted too.
    if ((await this.operators.getIdsWithBooks()).length === 0)
      throw new UsageError(
        'Nothing to recover: this database has no operators. Check DATABASE_URL.',
      );
    return (await this.operators.getAll()).map(({ id }) => id);
  }
}
