import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { chunksOf, Refusal, secondsBetween, type Time, UnreadableValue } from '../../infra/common';
import { Logger } from '../../infra/config';
import { Keyring } from '../../infra/crypto';
import {
  ago,
  Database,
  HEAVY,
  isConflict,
  isDuplicate,
  only,
  PLAY,
  type Reader,
  RESUMED_AT,
  sql,
  type Transaction,
} from '../../infra/db';
import type { Spans } from '../../infra/http';
import { Scheduler } from '../../infra/jobs';
import { OperatorsService } from '../../operators';
import { MAX_COMMIT_SECONDS } from '../../wallet';
import { findRoundFaults } from '../round-faults';
import type { Contents } from './contents';
import { type Coverage, type CoverageQuery, loadCoverage } from './coverage';
import { type Rollup, ROLLUP_MAC } from './rollup.entity';
import {
  type Bounds,
  flagForged,
  insertRollup,
  lastEnd,
  nthSettled,
  periodOf,
  saveCheck,
  SETTLING_SECONDS,
  SNAPSHOT_TIME,
  stalestRollup,
  stalestRollups,
  summaryOfRows,
  tryLockRollups,
  withUnsummed,
} from './rollups.repository';
import { searchSpans, type SpanQuery } from './search-spans';

/** After each step, a job rests this many times the step's length. Summing rests least, because it must keep up with play. */
const REST = { searching: 10, summing: 4, checking: 30 };
const STEPS_AT_ONCE = 50;

/** Sums each operator's history into rollups, and keeps checking each rollup against its rows. */
@Injectable()
export class RollupsService {
  entriesPerRollup = 5000;
  /** A search may read a whole rollup's entries for each operator, and must stay well within its timeout. */
  operatorsPerSearch = 25;
  /** The least time between two checks of one rollup. */
  freshSeconds = 60;
  private readonly failed = new LRUCache<string, true>({ max: 10_000, ttl: 60_000 });

  constructor(
    private readonly database: Database,
    private readonly operators: OperatorsService,
    private readonly keyring: Keyring,
    private readonly scheduler: Scheduler,
    private readonly logger: Logger,
  ) {
    scheduler.every(1000, 'summing', () => this.sumAll());
    scheduler.every(1000, 'sweeping', () => this.checkStalest());
    scheduler.every(1000, 'following the clock', () => this.dropUnsettled());
  }

  /** How a report may read its period. A forged rollup raises the alarm now, and does not wait for its next check. */
  async findCoverage(tx: Reader, query: CoverageQuery): Promise<Coverage> {
    const coverage = await loadCoverage(tx, this.keyring, query);
    // The report's own transaction may be on a standby, which takes no writes.
    void this.scheduler.detach('raising the alarm', this.raiseAlarm(coverage.forged));
    return coverage;
  }

  /** The parts of a period that a search must read, newest first. */
  findSpans(reader: Reader, query: SpanQuery, mayMatch: (contents: Contents) => boolean): Spans {
    return searchSpans(reader, this.keyring, query, mayMatch);
  }

  /** Sums the next rollup, if enough has settled. */
  sumNext(operatorId: string): Promise<boolean> {
    return this.step(operatorId, async (tx) => {
      // A commit that an outage delayed may become visible long after its time.
      const { resumedAt } = only(await tx.rows(RESUMED_AT));
      if (secondsBetween(resumedAt, await tx.now()) < SETTLING_SECONDS) return false;
      return this.sum(tx, operatorId, only(await tx.rows(lastEnd(operatorId))).at);
    });
  }

  /** Checks the stalest rollup against its rows, or first sums what is missing before it. */
  checkNext(operatorId: string): Promise<boolean> {
    return this.step(operatorId, async (tx) => {
      const [rollup] = await tx.rows(stalestRollup(operatorId, this.freshSeconds));
      if (!rollup) return false;
      const { startsAt } = rollup;
      const isAuthentic = this.keyring.isAuthentic(ROLLUP_MAC, rollup);
      const endBefore = only(await tx.rows(lastEnd(operatorId, startsAt))).at;
      // A forged rollup could start at a time that has not settled, so only an authentic rollup ends a gap.
      if (isAuthentic && endBefore < startsAt) return this.sum(tx, operatorId, endBefore, startsAt);

      const matchesRows =
        isAuthentic &&
        endBefore === startsAt &&
        isDeepStrictEqual(rollup, { ...rollup, ...only(await tx.rows(summaryOfRows(rollup))) });
      const finding = matchesRows ? await checkRounds(tx, rollup) : 'sums_unlike_rows';
      const checked = { ...rollup, ...only(await tx.rows(SNAPSHOT_TIME)), finding };
      // A new MAC would vouch for an edit, so an edited rollup keeps its alarm until it is deleted.
      await tx.rows(saveCheck(isAuthentic ? this.keyring.signed(ROLLUP_MAC, checked) : checked));
      if (finding !== rollup.finding) this.logFinding(rollup, finding);
      return true;
    });
  }

  /** Returns true if some operator has more to sum. */
  async sumAll(): Promise<boolean> {
    let due = (await this.scheduler.paced(REST.searching, () => this.findDue())) || [];
    for (let steps = 0; steps < STEPS_AT_ONCE && due.length > 0; steps++)
      due = await this.forEachOperator(due, REST.summing, (id) => this.sumNext(id));
    return due.length > 0;
  }

  /** Takes the stalest rollups of all operators together, so that a long history gets more checks. */
  async checkStalest(): Promise<boolean> {
    const isHealthy = sql`operator_id <> ALL(${[...this.failed.keys()]})`;
    const stalest = await this.database.rows(
      stalestRollups(isHealthy, this.freshSeconds, STEPS_AT_ONCE),
    );
    const ids = stalest.map(({ operatorId }) => operatorId);
    return (await this.forEachOperator(ids, REST.checking, (id) => this.checkNext(id))).length > 0;
  }

  /** One search covers many operators, so an operator with nothing to sum costs no transaction. */
  private async findDue(): Promise<string[]> {
    const all = (await this.operators.getAll()).map(({ id }) => id);
    const ids = all.filter((id) => !this.failed.has(id));
    const due: string[] = [];
    for (const some of chunksOf(ids, this.operatorsPerSearch)) {
      try {
        const found = await this.database.rows(withUnsummed(some, this.entriesPerRollup), PLAY);
        due.push(...found.map(({ id }) => id));
      } catch (error) {
        // Each operator is then tried alone, so that a faulty operator does not stop the others.
        this.logger.warn({ error }, 'the search for work to sum failed');
        due.push(...some);
      }
    }
    return due;
  }

  /** Returns the operators for which the step did something. An operator whose step fails is skipped for a minute. */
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
        const level = error instanceof Refusal ? 'warn' : 'error';
        this.logger[level]({ operatorId, error }, 'the sweep failed');
      }
    }
    return done;
  }

  /** Deletes the rollups that the clock has stepped back into, because new rows could fall inside them. */
  private async dropUnsettled(): Promise<void> {
    const unsettled = sql`stretches WHERE ends_at > ${ago(2 * MAX_COMMIT_SECONDS)}`;
    const [any] = await this.database.rows(sql`SELECT true FROM ${unsettled} LIMIT 1`);
    if (any) await this.database.rows(sql`DELETE FROM ${unsettled}`);
  }

  private async raiseAlarm(forged: Rollup[]): Promise<void> {
    for (const rollup of forged) {
      this.logFinding(rollup, 'sums_unlike_rows');
      await this.database.rows(flagForged(rollup));
    }
  }

  private logFinding({ operatorId, startsAt, endsAt }: Bounds, finding: Rollup['finding']): void {
    if (finding)
      this.logger.error({ operatorId, startsAt, endsAt, finding }, 'the sweep found an edit');
  }

  /** With `before`, the rollup fills a gap, and may have fewer entries than usual. */
  private async sum(tx: Reader, operatorId: string, startsAt: Time, before?: Time) {
    const [last] = await tx.rows(nthSettled(operatorId, startsAt, this.entriesPerRollup));
    const endsAt = before && (!last || before < last.at) ? before : last?.at;
    if (!endsAt) return false;
    const bounds = { operatorId, startsAt, endsAt };
    const rollup = {
      ...bounds,
      ...only(await tx.rows(SNAPSHOT_TIME)),
      ...only(await tx.rows(summaryOfRows(bounds))),
      finding: await checkRounds(tx, bounds),
    };
    await tx.rows(insertRollup(this.keyring.signed(ROLLUP_MAC, rollup)));
    this.logFinding(rollup, rollup.finding);
    return true;
  }

  private async step(operatorId: string, work: (tx: Transaction) => Promise<boolean>) {
    try {
      return await this.database.transaction(
        { ...HEAVY, isSnapshot: true, signal: this.scheduler.stopped },
        async (tx) => (await tx.rows(tryLockRollups(operatorId))).length > 0 && work(tx),
      );
    } catch (error) {
      // Another server has just done the same.
      if (isConflict(error) || isDuplicate(error) || this.scheduler.stopped.aborted) return false;
      throw error;
    }
  }
}

async function checkRounds(tx: Reader, rollup: Bounds): Promise<Rollup['finding']> {
  try {
    const faults = await findRoundFaults(tx, rollup.operatorId, [periodOf(rollup)]);
    return faults.roundsAmiss.length > 0 || faults.gapsInLog > 0 ? 'rounds_amiss' : null;
  } catch (error) {
    if (error instanceof UnreadableValue) return 'rounds_amiss';
    throw error;
  }
}
