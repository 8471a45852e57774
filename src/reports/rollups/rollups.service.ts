import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Refusal, secondsBetween, type Time, UnreadableValue } from '../../infra/common';
import { Logger } from '../../infra/config';
import { Keyring } from '../../infra/crypto';
import {
  Database,
  HEAVY,
  isConflict,
  isDuplicate,
  only,
  PLAY,
  type Reader,
  RESUMED_AT,
  type Transaction,
} from '../../infra/db';
import { Scheduler } from '../../infra/jobs';
import { OperatorsService } from '../../operators';
import { roundsAmissIn } from '../round-faults';
import { type Coverage, coverageOf, type Wanted } from './coverage';
import { type Rollup, ROLLUP_MAC } from './rollup.entity';
import {
  type Bounds,
  periodOf,
  RollupsRepository,
  SETTLING_SECONDS,
  withUnsummed,
} from './rollups.repository';

/** After each step it rests this many times as long. New sums must keep up with any play. */
const REST = { searching: 10, summing: 4, checking: 30 };
const STEPS_AT_ONCE = 50;

/** Sums each operator's history into rollups, and keeps checking each rollup against its rows. */
@Injectable()
export class RollupsService {
  entriesPerRollup = 5000;
  /** A search may read a rollup's entries for each, and must stay well within its timeout. */
  operatorsPerSearch = 25;
  /** A rollup is not checked again sooner. */
  freshSeconds = 60;
  private readonly failed = new LRUCache<string, true>({ max: 10_000, ttl: 60_000 });

  constructor(
    private readonly database: Database,
    private readonly operators: OperatorsService,
    private readonly rollups: RollupsRepository,
    private readonly keyring: Keyring,
    private readonly scheduler: Scheduler,
    private readonly logger: Logger,
  ) {
    scheduler.every(1000, 'summing', () => this.sumAll());
    scheduler.every(1000, 'sweeping', () => this.checkStalest());
    scheduler.every(1000, 'following the clock', () => rollups.dropUnsettled(database));
  }

  /** How a report may read its period. A forged rollup raises the alarm now, and does not wait for its next check. */
  async findCoverage(tx: Reader, wanted: Wanted): Promise<Coverage> {
    const coverage = await coverageOf(tx, this.keyring, wanted);
    // The report's own transaction may be on a standby, which takes no writes.
    void this.scheduler.detach('raising the alarm', this.raiseAlarm(coverage.forged));
    return coverage;
  }

  /** Sums the next rollup, if enough has settled. */
  sumNext(operatorId: string): Promise<boolean> {
    return this.step(operatorId, async (tx) => {
      // A commit that an outage held up may be dated long before it shows.
      const { resumedAt } = only(await tx.rows(RESUMED_AT));
      if (secondsBetween(resumedAt, await tx.now()) < SETTLING_SECONDS) return false;
      return this.sum(tx, operatorId, await this.rollups.findEndOfLast(tx, operatorId));
    });
  }

  /** Checks the stalest rollup against its rows, or first sums what is missing before it. */
  checkNext(operatorId: string): Promise<boolean> {
    return this.step(operatorId, async (tx) => {
      const rollup = await this.rollups.findStalest(tx, operatorId, this.freshSeconds);
      if (!rollup) return false;
      const { startsAt } = rollup;
      const isAuthentic = this.keyring.isAuthentic(ROLLUP_MAC, rollup);
      const endBefore = await this.rollups.findEndOfLast(tx, operatorId, startsAt);
      // A forged rollup could start at a time that has not settled, so only an authentic one ends a gap.
      if (isAuthentic && endBefore < startsAt) return this.sum(tx, operatorId, endBefore, startsAt);

      const isLike =
        isAuthentic &&
        endBefore === startsAt &&
        rollup.sumsHash === (await this.rollups.hashRows(tx, rollup));
      const finding = isLike ? await this.findingAmongRounds(tx, rollup) : 'sums_unlike_rows';
      const checked = { ...rollup, finding, checkedAt: await this.rollups.snapshotTime(tx) };
      // A new MAC would vouch for an edit, so an edited rollup keeps its alarm until it is removed.
      await this.rollups.noteCheck(
        tx,
        isAuthentic ? this.keyring.signed(ROLLUP_MAC, checked) : checked,
      );
      if (finding !== rollup.finding) this.logFinding(rollup, finding);
      return true;
    });
  }

  /** Says whether some operator has more. */
  async sumAll(): Promise<boolean> {
    let due = (await this.scheduler.paced(REST.searching, () => this.findDue())) || [];
    for (let steps = 0; steps < STEPS_AT_ONCE && due.length > 0; steps++)
      due = await this.forEachOperator(due, REST.summing, (id) => this.sumNext(id));
    return due.length > 0;
  }

  /** Across all operators, so that a long history gets its share. */
  async checkStalest(): Promise<boolean> {
    const ids = await this.rollups.findOwnersOfStalest(
      this.database,
      this.freshSeconds,
      [...this.failed.keys()],
      STEPS_AT_ONCE,
    );
    return (await this.forEachOperator(ids, REST.checking, (id) => this.checkNext(id))).length > 0;
  }

  /** One search covers many operators, so an operator with nothing to sum costs no transaction. */
  private async findDue(): Promise<string[]> {
    const ids = (await this.operators.getAll()).flatMap(({ id }) =>
      this.failed.has(id) ? [] : id,
    );
    const due: string[] = [];
    while (ids.length > 0) {
      const some = ids.splice(0, this.operatorsPerSearch);
      try {
        const found = await this.database.rows(withUnsummed(some, this.entriesPerRollup), PLAY);
        due.push(...found.map(({ id }) => id));
      } catch (error) {
        // Each is then tried alone, so that one at fault stops no other.
        this.logger.warn({ error }, 'the search for work to sum failed');
        due.push(...some);
      }
    }
    return due;
  }

  /** Gives those for whom the step did something. One that fails is left out for a while, and stops no other. */
  private async forEachOperator(
    ids: string[],
    rest: number,
    step: (operatorId: string) => Promise<boolean>,
  ): Promise<string[]> {
    const done: string[] = [];
    for (const operatorId of ids) {
      if (this.failed.has(operatorId)) continue;
      try {
        if (await this.scheduler.paced(rest, () => step(operatorId))) done.push(operatorId);
      } catch (error) {
        this.failed.set(operatorId, true);
        this.logger[error instanceof Refusal ? 'warn' : 'error'](
          { operatorId, error },
          'the sweep failed',
        );
      }
    }
    return done;
  }

  private async raiseAlarm(forged: Rollup[]): Promise<void> {
    for (const rollup of forged) {
      this.logFinding(rollup, 'sums_unlike_rows');
      await this.rollups.flagForged(this.database, rollup);
    }
  }

  private logFinding({ operatorId, startsAt, endsAt }: Bounds, finding: Rollup['finding']): void {
    if (finding)
      this.logger.error({ operatorId, startsAt, endsAt, finding }, 'the sweep found an edit');
  }

  /** With `before`, it fills a gap, however few entries that has. */
  private async sum(
    tx: Reader,
    operatorId: string,
    startsAt: Time,
    before?: Time,
  ): Promise<boolean> {
    const full = await this.rollups.findTimeAfter(tx, operatorId, startsAt, this.entriesPerRollup);
    const endsAt = before && (!full || before < full) ? before : full;
    if (!endsAt) return false;
    const bounds = { operatorId, startsAt, endsAt };
    const rollup = {
      ...bounds,
      checkedAt: await this.rollups.snapshotTime(tx),
      finding: await this.findingAmongRounds(tx, bounds),
      sumsHash: await this.rollups.hashRows(tx, bounds),
    };
    await this.rollups.add(tx, this.keyring.signed(ROLLUP_MAC, rollup));
    this.logFinding(rollup, rollup.finding);
    return true;
  }

  private async findingAmongRounds(tx: Reader, rollup: Bounds): Promise<Rollup['finding']> {
    try {
      const found = await roundsAmissIn(tx, rollup.operatorId, [periodOf(rollup)]);
      return found.roundsAmiss.length > 0 || found.gapsInLog > 0 ? 'rounds_amiss' : null;
    } catch (error) {
      if (error instanceof UnreadableValue) return 'rounds_amiss';
      throw error;
    }
  }

  private async step(
    operatorId: string,
    work: (tx: Transaction) => Promise<boolean>,
  ): Promise<boolean> {
    try {
      return await this.database.transaction(
        { ...HEAVY, isSnapshot: true, signal: this.scheduler.stopped },
        async (tx) => (await this.rollups.tryLock(tx, operatorId)) && work(tx),
      );
    } catch (error) {
      // Another server has just done the same.
      if (isConflict(error) || isDuplicate(error) || this.scheduler.stopped.aborted) return false;
      throw error;
    }
  }
}
