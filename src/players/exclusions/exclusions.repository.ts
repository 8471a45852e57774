import { IsNull, MoreThan } from 'typeorm';
import { type Time, timeOf } from '../../infra/common';
import { asTime, NOW, only, type Reader, type Sql, sql, type Transaction } from '../../infra/db';
import { mapPage, type Page, type PageQuery, readPage } from '../../infra/http';
import type { Excludable } from '../protection';
import type { ExclusionView } from './exclusion.dto';
import { Exclusion } from './exclusion.entity';
import { viewOfExclusion } from './lifting';

type Whose = Pick<Exclusion, 'operatorId' | 'playerId'>;

const REPEAT_MS = 600_000;

const exclusionsOf = ({ operatorId, playerId }: Whose) =>
  sql`exclusions WHERE operator_id = ${operatorId} AND player_id = ${playerId}`;

const IN_FORCE = sql`coalesce(until > ${NOW}, true)`;

/** The `OwnExclusion` in force, as JSON. A self-exclusion comes before a time-out, and then the latest end. */
export const ownExclusionOf = (operatorId: string, playerId: Sql): Sql => sql`(
  SELECT json_build_object('kind', kind, 'until', ${asTime('until')})
  FROM exclusions WHERE operator_id = ${operatorId} AND player_id = ${playerId} AND kind <> 'operator' AND ${IN_FORCE}
  ORDER BY kind, until DESC NULLS FIRST LIMIT 1)`;

/** Finds an equal exclusion that is not lifted. A self-exclusion with no end must also be recent, because a later request restarts the six months. */
export function findDuplicateExclusion(
  tx: Transaction,
  { operatorId, playerId, kind, reason, until, createdAt }: Exclusion,
): Promise<Exclusion | null> {
  return tx.repository(Exclusion).findOneBy({
    operatorId,
    playerId,
    kind,
    reason,
    until: until ?? IsNull(),
    liftedAt: IsNull(),
    ...(kind === 'self_exclusion' &&
      !until && { createdAt: MoreThan(timeOf(Date.parse(createdAt) - REPEAT_MS)) }),
  });
}

/** Says whether any exclusion is in force, and when the last of them ends. */
export async function summarizeExclusions(tx: Reader, whose: Whose): Promise<Excludable> {
  const read = await tx.rows(sql<Excludable>`
    SELECT count(*) > 0 AS excluded, CASE WHEN count(*) = count(until) THEN max(until) END AS excluded_until
    FROM ${exclusionsOf(whose)} AND ${IN_FORCE}`);
  return only(read);
}

export async function listExclusions(
  from: Reader,
  whose: Whose,
  query: PageQuery,
): Promise<Page<ExclusionView>> {
  const select = sql<
    Exclusion & { now: Time }
  >`SELECT *, ${NOW} AS now FROM ${exclusionsOf(whose)}`;
  return mapPage(await readPage(from, select, query), (row) => viewOfExclusion(row, row.now));
}
