import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { IntegrityService } from '../audit/integrity/integrity.service';
import { LOG_FAULTS } from '../audit/log/log.repository';
import { WITNESS_LAG, WITNESS_REFUSALS } from '../audit/witnesses/witnesses.repository';
import { FORMATS } from '../evidence/formats';
import { Background } from '../platform/background';
import { Database, only } from '../platform/database/database';
import { databaseAway } from '../platform/database/faults';
import { type Sql, sql } from '../platform/database/sql';
import { OLDEST_WAITING } from '../sealing/logs';

export const HEALTH_CHECKS = [
  'database',
  'log',
  'sealing',
  'deadlines',
  'formats',
  'witnesses',
  'integrity',
] as const;

export interface Check {
  name: (typeof HEALTH_CHECKS)[number];
  ok: boolean;
  detail: string;
}

const PATIENCE_MS = 1500;
const OVERDUE_SECONDS = 30;
const WITNESS_SECONDS = 600;

/** A real commit, since a standby, a full disk or a missing synchronous replica still answers reads. */
const WRITE = sql`UPDATE heartbeat SET beat_at = beat_at WHERE id = 1`;

/** What piled up in an outage has its time again. */
const isOverdue = (oldest: Sql) => sql`coalesce(
  (${oldest}) < now() - ${OVERDUE_SECONDS} * interval '1 second'
  AND resumed_at < now() - ${OVERDUE_SECONDS} * interval '1 second', false)`;

const FAULTS = sql<Record<Exclude<keyof typeof DETAILS, 'integrity'>, boolean>>`
  SELECT EXISTS (${LOG_FAULTS}) AS log,
         ${isOverdue(OLDEST_WAITING)} AS sealing,
         ${isOverdue(sql`SELECT min(deadline) FROM places WHERE wake_at IS NOT NULL`)} AS deadlines,
         EXISTS (SELECT FROM places WHERE format > 1 AND format > ${FORMATS.length} AND round_id IS NOT NULL) AS formats,
         (${WITNESS_REFUSALS}) > 0 OR (${WITNESS_LAG}) > ${WITNESS_SECONDS} AS witnesses
  FROM heartbeat WHERE id = 1`;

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
} as const;

@Injectable()
export class ReadinessService {
  /** The route needs no key, so all who ask meanwhile share one probe. */
  private probing: Promise<Check[]> | undefined;

  constructor(
    private readonly database: Database,
    private readonly integrity: IntegrityService,
    background: Background,
  ) {
    background.every(1000, 'checking the schema', () => database.checkSchema().then(() => false));
  }

  /** Refuses as `unavailable` unless the database takes a write in time. */
  async check(): Promise<Check[]> {
    this.probing ??= this.probe().finally(() => (this.probing = undefined));
    const checks = await Promise.race([this.probing, sleep(PATIENCE_MS, null, { ref: false })]);
    if (!checks) throw databaseAway(new Error(`no answer to a write in ${PATIENCE_MS} ms`));
    return checks;
  }

  private async probe(): Promise<Check[]> {
    await this.database.checkSchema();
    const integrity = !(await this.integrity.latest()).intact;
    const faults = { ...only(await this.database.byKey(WRITE, FAULTS)), integrity };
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
