import { Injectable } from '@nestjs/common';
import { withTimeout } from '../../infra/common';
import {
  CHECK_EVERY_MS,
  Database,
  databaseAway,
  only,
  PLAY,
  RestoreGuard,
  sqlStateOf,
} from '../../infra/db';
import { Scheduler } from '../../infra/jobs';
import { SelfCheckService } from '../self-check/self-check.service';
import { FAILING_CHECKS, TEST_DISK_SPACE, TEST_WRITE, WITNESS_SECONDS } from './health.repository';
import { OVERDUE_SECONDS } from './status.dto';

const TIMEOUT_MS = 1500;

const CONFIGURATION_LIMIT_EXCEEDED = '53400';

/** What each check says when it passes, and when it fails. */
export const HEALTH_DETAILS = {
  log: [
    'The sealer has no refusal outstanding.',
    'The sealer found edited data and has not signed it.',
  ],
  sealing: [
    'Ended rounds and entries reach the logs.',
    `A round or an entry has waited over ${OVERDUE_SECONDS} s to be sealed.`,
  ],
  deadlines: [
    'Deadlines are kept.',
    `A deadline lapsed over ${OVERDUE_SECONDS} s ago and was not played.`,
  ],
  formats: [
    'This release knows every open round’s format.',
    'An open round is in a later release’s format, and is left alone.',
  ],
  witnesses: [
    'Every witness cosigns.',
    `A witness has refused a checkpoint, or cosigned none for ${WITNESS_SECONDS} s.`,
  ],
  integrity: [
    'The program’s files are those of its build.',
    'The program’s files are not those of its build.',
  ],
  sums: ['No rollup was found to differ from its rows.', 'A rollup or its rows were edited.'],
  durability: [
    'PostgreSQL syncs each commit to disk.',
    'PostgreSQL runs with fsync = off, so a power cut can lose acknowledged rounds.',
  ],
} as const;

@Injectable()
export class ReadinessService {
  /** Anyone may call the route, so concurrent requests share one probe. */
  private probing: Promise<Record<string, boolean>> | undefined;

  constructor(
    private readonly database: Database,
    private readonly integrity: SelfCheckService,
    private readonly guard: RestoreGuard,
    scheduler: Scheduler,
  ) {
    scheduler.every(CHECK_EVERY_MS, 'checking for a restore', () => guard.check());
  }

  /** Refuses as `unavailable` while play is halted, or if the database takes no write in time. */
  async check() {
    this.probing ??= this.findFailing().finally(() => (this.probing = undefined));
    const failing = await withTimeout(this.probing, TIMEOUT_MS, null);
    if (!failing) throw databaseAway(new Error(`no answer to a write in ${TIMEOUT_MS} ms`));
    const checks = Object.entries(HEALTH_DETAILS).map(([name, [passed, failed]]) => ({
      name,
      ok: !failing[name],
      detail: failing[name] ? failed : passed,
    }));
    return [{ name: 'database', ok: true, detail: 'It takes writes.' }, ...checks];
  }

  private async findFailing(): Promise<Record<string, boolean>> {
    await this.database.checkSchema();
    this.guard.checkNotHalted();
    const integrity = !(await this.integrity.latest()).intact;
    await this.database.rows(TEST_DISK_SPACE, PLAY).catch((error: unknown) => {
      // A `temp_file_limit` can refuse the file too, which says nothing about the disk.
      if (sqlStateOf((error as Error).cause) !== CONFIGURATION_LIMIT_EXCEEDED) throw error;
    });
    return { ...only(await this.database.rows([TEST_WRITE, FAILING_CHECKS], PLAY)), integrity };
  }
}
