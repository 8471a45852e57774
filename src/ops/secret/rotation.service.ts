import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { UsageError } from '../../infra/common';
import { Keyring, type Secret } from '../../infra/crypto';
import { ago, Database, Installation, MAINTENANCE, sql } from '../../infra/db';
import { ChangesService, hostChange, OperatorsService } from '../../operators';
import { type LeakReport, LeakService } from './leak.service';
import { RekeyingService } from './rekeying.service';
import { planRotation } from './rotation-start';
import { WATCH_MS } from './watch.service';

export interface RotationOptions {
  leaked?: boolean;
  reason?: string;
}

/** Within this time, every running server reads the installation's row and records which secrets it has. */
const NOTICE_MS = 3 * WATCH_MS;
/** A row that was signed just before the switch waits in a server's queues for less than this time. */
const SETTLE_MS = 12_000;

const MAY_ROTATE = sql`SELECT WHERE has_table_privilege('installation', 'UPDATE')`;
/** A rollup that has raised the alarm stays, because no report reads its sums. */
const DELETE_ROLLUPS = sql`DELETE FROM stretches WHERE finding IS DISTINCT FROM 'sums_unlike_rows'`;
const FOR_UPDATE = { where: { id: 1 }, lock: { mode: 'for_no_key_update' } } as const;

/** Moves a database to a new secret while play goes on. The progress is in the database, so a later run can continue. */
@Injectable()
export class RotationService {
  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly rekeying: RekeyingService,
    private readonly leak: LeakService,
    private readonly operators: OperatorsService,
    private readonly changes: ChangesService,
  ) {}

  async rotate({ leaked = false, reason }: RotationOptions, report: (step: string) => void) {
    const state = await this.begin(leaked);
    const didAnything = state.isMoving || state.leakedRoot !== null;
    const { moved, left, seedCounts } = didAnything
      ? await this.carryOut(state, reason, report)
      : { moved: 0, left: {}, seedCounts: new Map<string, object>() };
    const leakReports: LeakReport[] = [];
    for (const { id } of leaked || seedCounts.size > 0 ? await this.operators.getAll() : []) {
      const leakReport = await this.leak.buildReport(id);
      if (leakReport) leakReports.push({ ...leakReport, ...seedCounts.get(id) });
    }
    return { didAnything, moved, left, leakReports };
  }

  /** Every check that can refuse the rotation comes before any change. */
  private async begin(isLeaked: boolean): Promise<Installation> {
    if ((await this.database.rows(MAY_ROTATE)).length === 0)
      throw new UsageError(
        'Only the owner of the tables can rotate the secret. Put that role in DATABASE_URL.',
      );
    const state = await this.change(() => null);
    if (!planRotation(state, this.keyring, isLeaked)) return state;
    await this.checkServers();
    return this.change((state) => planRotation(state, this.keyring, isLeaked));
  }

  /** A server that has just stopped still looks alive, so this waits and checks again. */
  private async checkServers(): Promise<void> {
    const lacking = sql`
      SELECT FROM secret_holders WHERE strpos(secrets, ${this.keyring.given.id}) = 0 AND seen_at > ${ago(NOTICE_MS / 1000)}`;
    if ((await this.database.rows(lacking)).length === 0) return;
    await sleep(NOTICE_MS);
    if ((await this.database.rows(lacking)).length === 0) return;
    throw new UsageError(
      'A running server does not have this VENTUNO_SECRET. Restart every server with both secrets first, and check that they have the same VENTUNO_SECRET as this command.',
    );
  }

  private async carryOut(
    state: Installation,
    reason: string | undefined,
    report: (step: string) => void,
  ) {
    report('Waiting for the servers to take up the new secret…');
    await sleep(NOTICE_MS);
    await this.change(() => ({ leastEpoch: state.epoch }));
    const settledAt = performance.now() + SETTLE_MS;
    const ids = await this.operators.getIdsWithBooks();
    const leakedRoot = state.leakedRoot && this.keyring.given.unwrap(state.leakedRoot);
    const edited: string[] = [];
    const seedCounts = new Map<string, object>();
    if (leakedRoot) {
      report('Replacing the signing keys and the unused seeds…');
      for (const id of ids)
        if (!(await this.leak.retireKey(id, leakedRoot, reason))) edited.push(id);
      for (const id of ids) seedCounts.set(id, await this.leak.replaceSeeds(id));
    }

    report('Moving the rows…');
    const { id } = this.keyring.previous as Secret;
    const first = await this.rekeying.moveFrom(id);
    await sleep(Math.max(0, settledAt - performance.now()));
    const last = await this.rekeying.moveFrom(id);
    // Whoever had the leaked secret could have signed false sums, so servers must sum the rows again.
    if (leakedRoot) await this.database.rows(DELETE_ROLLUPS, MAINTENANCE);
    // Finishing forgets the old key, which is needed to recognise the genuine checkpoint.
    if (edited.length > 0)
      throw new UsageError(
        `The last checkpoint of ${edited.join(', ')} has been edited, so its key cannot be retired. Everything else is done. Restore that row, and run this command again.`,
      );
    await this.finish(state, ids, reason);
    return { moved: first.moved + last.moved, left: last.left, seedCounts };
  }

  private async finish({ epoch }: Installation, operatorIds: string[], reason?: string) {
    await this.database.transaction(MAINTENANCE, async (tx) => {
      const state = await tx.entities.findOneOrFail(Installation, FOR_UPDATE);
      if (state.epoch !== epoch)
        throw new UsageError('Another rotation began meanwhile. Let that rotation finish.');
      await tx.entities.update(Installation, { id: 1 }, { isMoving: false, leakedRoot: null });
      for (const id of state.isMoving ? operatorIds : [])
        await this.changes.record(tx, ...hostChange(id, { action: 'secret_rotated', reason }));
    });
  }

  private async change(changeOf: (state: Installation) => Partial<Installation> | null) {
    const state = await this.database.transaction(MAINTENANCE, async (tx) => {
      const before = await tx.entities.findOneOrFail(Installation, FOR_UPDATE);
      this.keyring.follow(before);
      const change = changeOf(before);
      if (change) await tx.entities.update(Installation, { id: 1 }, change);
      return { ...before, ...change };
    });
    this.keyring.follow(state);
    return state;
  }
}
