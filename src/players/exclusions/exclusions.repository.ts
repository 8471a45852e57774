import { Injectable } from '@nestjs/common';
import { IsNull, MoreThan } from 'typeorm';
import { type Time, timeOf } from '../../infra/common';
import { NOW, only, type Reader, sql, type Transaction } from '../../infra/db';
import { Keyset, mapPage, type Page, type PageQuery } from '../../infra/http';
import { uuid } from '../../infra/validation';
import type { Excludable } from '../protection';
import type { ExclusionView } from './exclusion.dto';
import { Exclusion } from './exclusion.entity';
import { viewOfExclusion } from './lifting';

type Whose = Pick<Exclusion, 'operatorId' | 'playerId'>;

const REPEAT_MS = 600_000;

const of = ({ operatorId, playerId }: Whose) =>
  sql`exclusions WHERE operator_id = ${operatorId} AND player_id = ${playerId}`;

@Injectable()
export class ExclusionsRepository {
  find(tx: Transaction, { operatorId, playerId }: Whose, id: string): Promise<Exclusion | null> {
    return tx.repository(Exclusion).findOneBy({ operatorId, playerId, id });
  }

  /** One just like it that has not been lifted. An older one is no repeat: asking anew starts the six months anew. */
  findDuplicate(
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
      createdAt: MoreThan(timeOf(Date.parse(createdAt) - REPEAT_MS)),
    });
  }

  async insert(tx: Transaction, exclusion: Exclusion): Promise<void> {
    await tx.repository(Exclusion).insert(exclusion);
  }

  async saveLifting(
    tx: Transaction,
    { operatorId, id, until, liftedAt }: Exclusion,
  ): Promise<void> {
    await tx.repository(Exclusion).update({ operatorId, id }, { until, liftedAt });
  }

  /** What they come to. */
  async summarize(tx: Reader, whose: Whose): Promise<Excludable> {
    const read = await tx.rows(sql<Excludable>`
      SELECT count(*) > 0 AS excluded, CASE WHEN count(*) = count(until) THEN max(until) END AS excluded_until
      FROM ${of(whose)} AND coalesce(until > ${NOW}, true)`);
    return only(read);
  }

  async page(from: Reader, whose: Whose, query: PageQuery): Promise<Page<ExclusionView>> {
    const keyset = new Keyset(query, uuid);
    const rows = await from.rows(
      sql<
        Exclusion & { now: Time }
      >`SELECT *, ${NOW} AS now FROM ${of(whose)} ${keyset.window('created_at', 'id')}`,
    );
    return mapPage(
      keyset.page(rows, ({ createdAt, id }) => [createdAt, id]),
      (row) => viewOfExclusion(row, row.now),
    );
  }
}
