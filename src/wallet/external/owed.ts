import { type Sql, sql, verbatim } from '../../infra/db';
import { IS_OWED } from './wallet-call.entity';

/** A forged row may hold any text as its amount, which must not make a sum fail. */
const AMOUNT = sql`CASE WHEN call ->> 'amount' ~ '^\\d{1,16}$' THEN (call ->> 'amount')::bigint END`;

/** The exact total of the calls that match `which`, as a `numeric`. */
export const sumOwed = (which: Sql): Sql =>
  sql`coalesce(sum(${AMOUNT}) FILTER (WHERE ${which}), 0)`;

export const SUM_OWED = sql`least(${sumOwed(sql`true`)}, ${verbatim(String(Number.MAX_SAFE_INTEGER))})::bigint`;

export const OWED_CALLS = sql`wallet_calls owing WHERE ${verbatim(IS_OWED)}`;

const owedTo = (operatorId: string, playerId: unknown, which: Sql): Sql => sql`(
  SELECT ${SUM_OWED} FROM ${OWED_CALLS}
  AND owing.operator_id = ${operatorId} AND owing.player_id = ${playerId} AND ${which})`;

// Columns of a larger query. The player, round and currency may each be a value or SQL.

export const owedForRound = (operatorId: string, playerId: unknown, roundId: unknown): Sql =>
  owedTo(operatorId, playerId, sql`owing.round_id = ${roundId}`);

export const owedInCurrency = (operatorId: string, playerId: unknown, currency: unknown): Sql =>
  owedTo(operatorId, playerId, sql`owing.call ->> 'currency' = ${currency}`);
