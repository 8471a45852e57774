import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { UsageError } from '../../infra/common';
import { Keyring, type Secret } from '../../infra/crypto';
import { Database, type Installation, MAINTENANCE } from '../../infra/db';
import { ChangesService, OperatorsService } from '../../operators';
import { InstallationRepository } from './installation.repository';
import { type LeakReport, LeakService } from './leak.service';
import { RekeyingService } from './rekeying.service';
import { beginning } from './rotation-start';
import { WATCH_MS } from './watch.service';

export interface RotationOptions {
  leaked?: boolean;
  reason?: string;
}

export interface Rotated {
  /** False if an earlier run had done it all. */
  didAnything: boolean;
  moved: number;
  left: Record<string, number>;
  leakReports: LeakReport[];
}

/** In this time every running server has looked at the installation's row, and said what it holds. */
const NOTICE_MS = 3 * WATCH_MS;
/** Longer than a row that was signed just before the switch can wait in a server's queues. */
const SETTLE_MS = 12_000;

/** Moves a database to a new secret while servers play on. Its progress is in the database, so any run can go on from it. */
@Injectable()
export class RotationService {
  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly installation: InstallationRepository,
    private readonly rekeying: RekeyingService,
    private readonly leak: LeakService,
    private readonly operators: OperatorsService,
    private readonly changes: ChangesService,
  ) {}

  async rotate(
    { leaked = false, reason }: RotationOptions,
    tell: (step: string) => void,
  ): Promise<Rotated> {
    const state = await this.begin(leaked);
    const outcome: Rotated = {
      didAnything: state.isMoving || state.leakedRoot !== null,
      moved: 0,
      left: {},
      leakReports: [],
    };
    const counts = new Map<string, object>();
    if (outcome.didAnything) {
      tell('Waiting for the servers to take up the new secret…');
      await sleep(NOTICE_MS);
      await this.change(() => ({ leastEpoch: state.epoch }));
      const settledAt = performance.now() + SETTLE_MS;
      const ids = (await this.operators.getAll()).map(({ id }) => id);
      const leakedRoot =
        state.leakedRoot === null ? null : this.keyring.given.unwrap(state.leakedRoot);
      const edited: string[] = [];
      if (leakedRoot) {
        tell('Replacing the signing keys and the unused seeds…');
        for (const id of ids)
          if (!(await this.leak.retireKey(id, leakedRoot, reason))) edited.push(id);
        for (const id of ids) counts.set(id, await this.leak.replaceSeeds(id));
      }
      tell('Moving the rows…');
      const { id } = this.keyring.previous as Secret;
      const first = await this.rekeying.moveFrom(id);
      await sleep(Math.max(0, settledAt - performance.now()));
      const last = await this.rekeying.moveFrom(id);
      Object.assign(outcome, { moved: first.moved + last.moved, left: last.left });
      if (leakedRoot) await this.rekeying.dropRollups();
      // Finishing forgets the old key, and with it the means to recognise the true checkpoint.
      if (edited.length > 0)
        throw new UsageError(
          `The last checkpoint of ${edited.join(', ')} has been edited, so its key cannot be retired. All else is done: restore that row, and run this again.`,
        );
      await this.finish(state, ids, reason);
    }
    for (const { id } of leaked || counts.size > 0 ? await this.operators.getAll() : []) {
      const report = await this.leak.buildReport(id);
      if (report) outcome.leakReports.push({ ...report, ...counts.get(id) });
    }
    return outcome;
  }

  /** All that can refuse comes before any change. */
  private async begin(isLeaked: boolean): Promise<Installation> {
    if (!(await this.installation.mayUpdate(this.database)))
      throw new UsageError(
        'Only the owner of the tables can rotate the secret: connect as it in DATABASE_URL.',
      );
    const state = await this.change(() => null);
    if (!beginning(state, this.keyring, isLeaked)) return state;
    await this.checkServers();
    return this.change((state) => beginning(state, this.keyring, isLeaked));
  }

  /** A server that has just stopped still looks alive, so this waits and checks again. */
  private async checkServers(): Promise<void> {
    const lacking = () =>
      this.installation.findHoldersWithout(this.database, this.keyring.given, NOTICE_MS / 1000);
    if ((await lacking()).length === 0) return;
    await sleep(NOTICE_MS);
    if ((await lacking()).length === 0) return;
    throw new UsageError(
      'A running server does not have this VENTUNO_SECRET. Restart every server with both secrets first, and check that this one is the same.',
    );
  }

  private async finish(
    { epoch }: Installation,
    operatorIds: string[],
    reason?: string,
  ): Promise<void> {
    await this.database.transaction(MAINTENANCE, async (tx) => {
      const state = await this.installation.lock(tx);
      if (state.epoch !== epoch)
        throw new UsageError('Another rotation began meanwhile: let that one finish.');
      await this.installation.update(tx, { isMoving: false, leakedRoot: null });
      for (const operatorId of state.isMoving ? operatorIds : []) {
        const change = {
          subject: 'operator',
          subjectId: operatorId,
          action: 'secret_rotated',
          reason,
        } as const;
        await this.changes.record(tx, { operatorId, keyId: null }, change);
      }
    });
  }

  private async change(
    changeOf: (state: Installation) => Partial<Installation> | null,
  ): Promise<Installation> {
    const state = await this.database.transaction(MAINTENANCE, async (tx) => {
      const before = await this.installation.lock(tx);
      this.keyring.follow(before);
      const change = changeOf(before);
      if (change) await this.installation.update(tx, change);
      return { ...before, ...change };
    });
    this.keyring.follow(state);
    return state;
  }
}
