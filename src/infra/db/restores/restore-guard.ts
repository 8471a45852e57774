import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal, withTimeout } from '../../common';
import type { Logger } from '../../config';
import { type Database, only, type Reader } from '../database';
import type { Sql } from '../sql';
import { ORDINARY } from '../transaction-options';
import { CommitCounter } from './commit-counter';
import {
  adoptRun,
  BEGIN_RECOVERY,
  END_RECOVERY,
  FORGET_OLD_SERVERS,
  haltForLostCommits,
  inspect,
  markStopped,
  registerServer,
  requireInspected,
} from './restore-guard.repository';
import { type Halt, HALTS, type Inspection, judge, type Verdict } from './restore-verdict';

export const CHECK_EVERY_MS = 500;

/** After a restart or a failover, other servers have this long to report lost commits before play goes on. */
const WAIT_FOR_OTHERS_MS = 5000;

/** Notices a database that went back in time, and halts play on it. `docs/reference/recovery.md` has the cases. */
export class RestoreGuard {
  readonly counter = new CommitCounter();
  halt: Halt | null = null;
  private found!: Inspection;
  private foundRunAt = 0;
  /** The last generation in which this server played. */
  private playedIn: number | undefined;
  private checking: Promise<void> | undefined;
  private logger: Logger | undefined;
  private readonly rewindListeners: (() => void)[] = [];

  /** The embedded database starts with its only server, so each start would look like a restore. */
  constructor(
    private readonly database: Database,
    private readonly isEmbedded: boolean,
  ) {}

  get generations(): Pick<
    Inspection,
    'generation' | 'unconfirmedGeneration' | 'recoveredGeneration'
  > {
    return this.found;
  }

  checkNotHalted(): void {
    if (this.halt) throw new Refusal('unavailable', HALTS[this.halt]);
  }

  /** For a cache of what cannot change. After a restore, an id or a version number may stand for something else. */
  onRewind(forget: () => void): void {
    this.rewindListeners.push(forget);
  }

  fence(): Sql {
    return requireInspected(this.found);
  }

  /** Only reads, for a command of the host's. Whether play goes on is for the servers to decide. */
  async load(from: Reader = this.database): Promise<Inspection> {
    this.found = only(await from.rows(inspect(this.counter)));
    const { isEmbedded } = this;
    this.halt = haltIn(judge(this.found, { outlivedRun: false, hasWaited: true, isEmbedded }));
    return this.found;
  }

  /** Halts every server, but not this process, until `work` has succeeded. */
  async whileRecovering(work: () => Promise<void>): Promise<void> {
    await this.database.rows(BEGIN_RECOVERY);
    await this.load();
    this.halt = null;
    await work();
    await this.database.rows(END_RECOVERY);
  }

  /** For a server. From now on its commits are counted, and it uses no run of PostgreSQL that it has not checked. */
  async start(logger: Logger): Promise<void> {
    this.logger = logger;
    this.halt = null;
    this.foundRunAt = performance.now();
    this.database.guardBy(this);
    await this.check();
    while (this.isWaiting) await sleep(100).then(() => this.check());
    await this.database.rows(FORGET_OLD_SERVERS);
  }

  /** Spares the next run of PostgreSQL the wait for this server. */
  async stop(): Promise<void> {
    const stopped = this.database.rows(markStopped(this.counter.serverId)).catch(() => undefined);
    await withTimeout(stopped, CHECK_EVERY_MS, null);
  }

  check(): Promise<void> {
    return (this.checking ??= this.database
      .transaction({ ...ORDINARY, passes: 'guard' }, (tx) => this.decide(tx))
      .then(({ found, verdict }) => this.apply(found, verdict))
      .finally(() => (this.checking = undefined)));
  }

  private get isWaiting(): boolean {
    return this.halt === 'waiting';
  }

  private async decide(tx: Reader): Promise<{ found: Inspection; verdict: Verdict }> {
    await tx.rows(registerServer(this.counter.serverId));
    for (;;) {
      const found = only(await tx.rows(inspect(this.counter)));
      if (found.recoveredGeneration > this.found.recoveredGeneration) {
        this.counter.reset();
        found.hasLostCommits = false;
      }
      if (found.run !== this.found.run) this.foundRunAt = performance.now();
      const verdict = judge(found, {
        outlivedRun: this.playedIn === found.generation,
        hasWaited: performance.now() - this.foundRunAt > WAIT_FOR_OTHERS_MS,
        isEmbedded: this.isEmbedded,
      });
      const change = changeFor(found, verdict);
      if (!change) return { found, verdict };
      await tx.rows(change);
    }
  }

  private apply(found: Inspection, verdict: Verdict): void {
    const halt = haltIn(verdict);
    const level = halt === 'waiting' || halt === 'recovering' ? 'info' : 'error';
    if (halt && halt !== this.halt) this.logger?.[level]({ halt }, HALTS[halt]);
    if (!halt && this.halt) this.logger?.info({}, 'play goes on');
    const hasRewound =
      (halt === 'lost_commits' && halt !== this.halt) ||
      found.recoveredGeneration > this.found.recoveredGeneration;
    if (hasRewound) for (const forget of this.rewindListeners) forget();
    [this.found, this.halt] = [found, halt];
    if (!halt) this.playedIn = found.generation;
  }
}

const haltIn = (verdict: Verdict): Halt | null => (verdict in HALTS ? (verdict as Halt) : null);

/** What must be stored, so that other servers and later ones come to the same verdict. */
function changeFor(found: Inspection, verdict: Verdict): Sql | null {
  if (verdict === 'lost_commits' && !found.halt) return haltForLostCommits(found);
  const isNewRun = verdict === 'confirmed' || verdict === 'unconfirmed';
  return isNewRun ? adoptRun(found, verdict === 'confirmed') : null;
}
