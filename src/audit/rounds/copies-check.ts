import { takingsOf } from '../../engine/takings';
import type { RoundRecord } from '../../evidence/record';
import { differs } from '../../evidence/replay/discrepancy';
import { only, type Reader } from '../../platform/database/database';
import { sql } from '../../platform/database/sql';
import type { RoundRow } from '../../rounds/stored/round.entity';

/** Reports and searches read columns that repeat the record. This says where they no longer do. */
export async function faultsInCopies(
  from: Reader,
  round: RoundRow,
  record: RoundRecord,
): Promise<string[]> {
  const { id, operator, endedAt } = record;
  const { strays } = only(
    await from.rows(sql<{ strays: number }>`
      SELECT (SELECT count(*) FROM round_players
              WHERE round_id = ${id} AND (operator_id <> ${operator} OR listed_at <> ${endedAt}))
           + (SELECT count(*) FROM round_events WHERE round_id = ${id} AND operator_id <> ${operator}) AS strays`),
  );
  const takings = takingsOf(record.events);
  return [
    ...(['staked', 'paid'] as const)
      .filter((total) => round[total] !== takings[total])
      .map((total) => differs('ledger', `rounds.${total}`, takings[total], round[total]).message),
    ...(strays > 0 ? ['a row of the round is filed under another operator_id or listed_at'] : []),
  ];
}
