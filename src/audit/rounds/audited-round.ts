import { sql } from '../../platform/database/sql';
import { STORED_ROUND, type StoredRound } from '../../rounds/stored/stored-round';
import type { Pinned } from '../../tables/table-version.entity';

/** A round with its rules and terms as they are stored now, never as a server remembers them. */
export type AuditedRound = StoredRound & Pinned;

export const AUDITED_ROUND = sql`${STORED_ROUND}, v.rules, v.terms`;

/** LEFT, so that a round whose terms were removed fails its replay instead of vanishing. */
export const PINNED_TERMS = sql`
  LEFT JOIN table_versions v ON (v.operator_id, v.table_id, v.version) = (r.operator_id, r.table_id, r.table_version)`;
