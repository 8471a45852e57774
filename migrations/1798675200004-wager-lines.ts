import type { MigrationInterface, QueryRunner } from 'typeorm';
import { runStatements } from '../src/infra/db';

/**
 * A round that was edited may have events that do not give its totals. It gets one line for each
 * player, with the totals that were stored for that player. If those do not add up either, it gets one line of no player.
 */
const DERIVE = String.raw`
CREATE FUNCTION derive_wagers(events text, players json, all_staked bigint, all_paid bigint) RETURNS jsonb
LANGUAGE sql IMMUTABLE AS $body$
  WITH player AS (
    SELECT p FROM jsonb_array_elements(CASE WHEN json_typeof(players) = 'array' THEN players::jsonb END) p
  ), event AS (
    SELECT number, split_part(line, ' ', 1) AS type, left(split_part(line, ' seat', 2), 1) AS seat,
           split_part(split_part(line, ' $', 2), ' ', 1) AS amount,
           CASE WHEN line LIKE 'side%' THEN split_part(split_part(line, ' on:', 2), ' ', 1)
                WHEN line LIKE 'insurance%' OR line LIKE '% do:insure %' THEN 'insurance' ELSE 'main' END AS wager
    FROM string_to_table(events, E'\n') WITH ORDINALITY lines (line, number)
    WHERE line LIKE '% $%' AND line NOT LIKE 'side_bet_decided%'
  ), line AS (
    SELECT min(number) AS first, seat::int, wager,
           coalesce(sum(amount::bigint) FILTER (WHERE type NOT LIKE '%settled'), 0) AS staked,
           coalesce(sum(amount::bigint) FILTER (WHERE type LIKE '%settled'), 0) AS paid
    FROM event WHERE seat ~ '^[1-9]$' AND amount ~ '^[0-9]{1,18}$' GROUP BY seat, wager
  )
  SELECT coalesce(
    (SELECT jsonb_agg(jsonb_build_array(
              coalesce((SELECT p ->> 0 FROM player WHERE p -> 2 @> to_jsonb(seat) LIMIT 1), ''), seat, wager, staked, paid) ORDER BY first)
     FROM line HAVING sum(staked) = all_staked AND sum(paid) = all_paid),
    (SELECT jsonb_agg(jsonb_build_array(p ->> 0, 0, 'main', p -> 4, p -> 5)) FROM player
     WHERE jsonb_typeof(p -> 4) = 'number' AND jsonb_typeof(p -> 5) = 'number'
     HAVING sum((p -> 4)::numeric) = all_staked AND sum((p -> 5)::numeric) = all_paid),
    jsonb_build_array(jsonb_build_array('', 0, 'main', all_staked, all_paid)))
$body$`;

/** Rollups are dropped, and servers sum their rows again. One that has raised the alarm stays, without its sums. */
const CHANGES = `
ALTER TABLE rounds ADD wagers jsonb NOT NULL DEFAULT '[]';
ALTER TABLE rounds ALTER wagers DROP DEFAULT;
ALTER TABLE rounds DISABLE TRIGGER append_only;
UPDATE rounds SET wagers = derive_wagers(events, players, staked, paid);
ALTER TABLE rounds ENABLE TRIGGER append_only;
DROP FUNCTION derive_wagers;

CREATE VIEW round_wagers AS
SELECT r.operator_id, r.id AS round_id, line ->> 0 AS player_id, (line -> 1)::int AS seat, line ->> 2 AS wager,
       (line -> 3)::bigint AS staked, (line -> 4)::bigint AS paid
FROM rounds r, jsonb_array_elements(r.wagers) line;

DELETE FROM stretches WHERE finding IS DISTINCT FROM 'sums_unlike_rows';
DELETE FROM round_sums;
ALTER TABLE round_sums DROP CONSTRAINT round_sums_pkey;
ALTER TABLE round_sums DROP side_staked, DROP side_paid, ADD wager text COLLATE "C" NOT NULL;
ALTER TABLE round_sums ADD CONSTRAINT round_sums_pkey PRIMARY KEY (operator_id, starts_at, game_id, table_id, currency, status, wager)`;

/** Stores each ended round's money by player, seat and wager. No record changes, and so no hash does. */
export class WagerLines1798675200004 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(DERIVE);
    await runStatements(runner, CHANGES);
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}
