import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { CHECK_EVERY_MS, Database, databaseAway, RestoreGuard } from '../../infra/db';
import { Scheduler } from '../../infra/jobs';
import { SelfCheckService } from '../self-check/self-check.service';
import { HealthRepository, WITNESS_SECONDS } from './health.repository';
import { OVERDUE_SECONDS } from './status.dto';

export const HEALTH_CHECKS = [
  'database',
  'log',
  'sealing',
  'deadlines',
  'formats',
  'witnesses',
  'integrity',
  'sums',
  'durability',
] as const;

export interface HealthCheck {
  name: (typeof HEALTH_CHECKS)[number];
  ok: boolean;
  detail: string;
}

const TIMEOUT_MS = 1500;

const DETAILS = {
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
    'No witness refuses or is long away.',
    `A witness has refused a checkpoint, or cosigned none for ${WITNESS_SECONDS} s.`,
  ],
  integrity: [
    'The program’s files are those of its build.',
    'The program’s files are not those of its build.',
  ],
  sums: [
    'The sweep has found no kept sums unlike their rows.',
    'Kept sums, or the rows beneath them, were edited.',
  ],
  durability: [
    'PostgreSQL syncs each commit to disk.',
    'PostgreSQL runs with fsync = off, so a power cut can lose acknowledged rounds.',
  ],
} as const;

@Injectable()
export class ReadinessService {
  /** The route needs no key, so all who ask meanwhile share one probe. */
  private probing: Promise<HealthCheck[]> | undefined;

  constructor(
    private readonly database: Database,
    private readonly health: HealthRepository,
    private readonly integrity: SelfCheckService,
    private readonly guard: RestoreGuard,
    scheduler: Scheduler,
  ) {
    scheduler.every(CHECK_EVERY_MS, 'checking for a restore', () => guard.check());
  }

  /** Refuses as `unavailable` while play is halted, or unless the database takes a write in time. */
  async check(): Promise<HealthCheck[]> {
    this.probing ??= this.probe().finally(() => (this.probing = undefined));
    const checks = await Promise.race([this.probing, sleep(TIMEOUT_MS, null, { ref: false })]);
    if (!checks) throw databaseAway(new Error(`no answer to a write in ${TIMEOUT_MS} ms`));
    return checks;
  }

  private async probe(): Promise<HealthCheck[]> {
    await this.database.checkSchema();
    this.guard.checkNotHalted();
    const integrity = !(await this.integrity.latest()).intact;
    const faults = { ...(await this.health.probe()), integrity };
    return [
      { name: 'database', ok: true, detail: 'It takes writes.' },
      ...(Object.keys(DETAILS) as (keyof typeof DETAILS)[]).map((name) => ({
        name,
        ok: !faults[name],
        detail: DETAILS[name][faults[name] ? 1 : 0],
      })),
    ];
  }
}
