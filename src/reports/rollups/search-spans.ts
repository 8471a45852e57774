import { latestOf, type Time } from '../../infra/common';
import type { Keyring } from '../../infra/crypto';
import { NOW, type Reader, sql } from '../../infra/db';
import { checkOrder, type Period } from '../../infra/http';
import type { Contents } from './contents';
import { type Rollup, ROLLUP_MAC } from './rollup.entity';

const ROLLUPS_A_READ = 100;

export interface SpanQuery extends Period {
  operatorId: string;
  /** The search needs no row that is later than this. */
  latest: Time;
}

/** A search must not miss a row, so it skips only a rollup that is authentic and that passed its last check. */
const isSound = (keyring: Keyring, rollup: Rollup) =>
  !rollup.finding && keyring.isAuthentic(ROLLUP_MAC, rollup);

/** Gives the period, newest part first, without the rollups that have no match. It reads rollups only as far as the search goes. */
export async function* searchSpans(
  reader: Reader,
  keyring: Keyring,
  query: SpanQuery,
  mayMatch: (contents: Contents) => boolean,
): AsyncGenerator<Period> {
  const { operatorId, from, latest } = query;
  checkOrder(query);
  // All that is at or after `to` has been given or skipped.
  let { to } = query;
  const backTo = (start: Period['from']) => {
    const span = { from: start && latestOf(start, from ?? undefined), to };
    return span.from && span.to && span.from >= span.to ? [] : [span];
  };
  for (;;) {
    const rollups = await reader.rows(sql<Rollup>`
      SELECT * FROM stretches WHERE operator_id = ${operatorId} AND starts_at < ${to ?? 'infinity'} AND starts_at <= ${latest}
        AND ends_at > ${from ?? '-infinity'} AND checked_at <= ${NOW}
      ORDER BY starts_at DESC LIMIT ${ROLLUPS_A_READ}`);
    for (const rollup of rollups) {
      if (!isSound(keyring, rollup) || mayMatch(JSON.parse(rollup.contents) as Contents)) continue;
      yield* backTo(rollup.endsAt);
      to = rollup.startsAt;
    }
    const last = rollups[ROLLUPS_A_READ - 1];
    yield* backTo(last?.startsAt ?? from);
    if (!last) return;
    to = last.startsAt;
  }
}
