export const asTime = (column: string): string =>
  `to_char(${column} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;

/** Only an edit puts a blank in a value. It becomes "?", so that the round still shows as edited. */
const word = (column: string) => `translate(${column}, ' ' || chr(10), '??')`;

/** The events of the round `r`, a line each, with whatever was edited in them. */
const EVENTS = `(
  SELECT coalesce(string_agg(concat_ws(' ', ${word('type')},
           'seq' || nullif(seq, n - 1), '#' || position,
           CASE WHEN card ~ '^[0-9A-Z]' THEN '' ELSE '?' END || ${word('card')},
           'step' || step, 'seat' || seat, 'hand' || hand, 'do:' || ${word('action')}, 'is:' || ${word('outcome')},
           '$' || amount, 'by:' || ${word('by')}, 'in:' || session_id,
           CASE WHEN at IS DISTINCT FROM at_before THEN '@' || coalesce(${asTime('at')}, at::text) END,
           CASE WHEN operator_id <> r.operator_id THEN '?operator' END) || chr(10), '' ORDER BY seq), '')
  FROM (SELECT *, row_number() OVER (ORDER BY seq) AS n, lag(at) OVER (ORDER BY seq) AS at_before
        FROM round_events WHERE round_id = r.id) e)`;

const PLAYERS = `(
  SELECT concat('[', string_agg(concat('[', to_json(player_id), ',', to_json(session_id), ',', to_json(seats), ',',
           coalesce(to_json(client_seed), 'null'), ',' || staked || ',' || paid, ']'), ',' ORDER BY seats[1]), ']')::json
  FROM round_players WHERE round_id = r.id)`;

const isOrphan = 'NOT EXISTS (SELECT FROM old_rounds WHERE id = round_id)';

/** Ciphertexts and MACs are copied as they are, and signed anew afterwards. */
export const COPY = `
SET LOCAL jit = off;

INSERT INTO wallets (operator_id, player_id, currency)
SELECT DISTINCT operator_id, player_id, currency FROM ledger_entries ON CONFLICT DO NOTHING;

INSERT INTO ledger
SELECT w.key, at, number, id, round_id, amount, e.in_play, house, cashier, balance_after, in_play_after,
       external_balance, external, operator_id, kind, key_hash, request_hash
FROM ledger_entries e JOIN wallets w USING (operator_id, player_id, currency);

INSERT INTO rounds
SELECT id, started_at, ended_at, staked, paid, format, table_version, operator_id, table_id, game_id, currency,
       status, wallet_id, server_seed_hash, nullif(server_seed, ''), next_round_id, next_server_seed_hash,
       void_reason, void_key_id, ${PLAYERS}, ${EVENTS}
FROM old_rounds r WHERE ended_at IS NOT NULL;

INSERT INTO player_rounds
SELECT w.key, p.listed_at, r.id, p.operator_id
FROM round_players p JOIN old_rounds r ON r.id = p.round_id AND r.ended_at IS NOT NULL
JOIN wallets w ON (w.operator_id, w.player_id, w.currency) = (p.operator_id, p.player_id, r.currency);

INSERT INTO places
SELECT operator_id, holder, table_id, 1, CASE WHEN r.id IS NOT NULL THEN now() END, '',
       coalesce(r.next_round_id, c.round_id), coalesce(r.next_server_seed_hash, c.server_seed_hash),
       coalesce(c.encrypted_seed, ''), coalesce(r.format, 1), r.id, r.table_version, r.game_id, r.currency,
       r.wallet_id, r.status, r.started_at, r.deadline, r.renewed, r.staked, r.server_seed_hash, r.encrypted_seed,
       CASE WHEN r.id IS NOT NULL THEN ${PLAYERS} END, CASE WHEN r.id IS NOT NULL THEN ${EVENTS} END
FROM commitments c FULL JOIN (SELECT * FROM old_rounds WHERE ended_at IS NULL) r USING (operator_id, table_id, holder);

INSERT INTO last_bets
SELECT operator_id, player_id, table_id, (
  SELECT coalesce(json_agg(json_build_object('seat', seat, 'amount', amount) ORDER BY seat), '[]')
  FROM round_events WHERE round_id = last.round_id AND type = 'bet_placed' AND seat = ANY(seats))
FROM (SELECT DISTINCT ON (1, 2, 3) p.operator_id, player_id, table_id, round_id, seats
      FROM round_players p JOIN old_rounds r ON r.id = p.round_id
      ORDER BY 1, 2, 3, listed_at DESC, round_id DESC) last;

-- What is left of a round that someone deleted has no row to go in, and is evidence.
DO $$ BEGIN
  CREATE TABLE orphaned_rows AS
  SELECT round_id, to_jsonb(e) AS was FROM round_events e WHERE ${isOrphan}
  UNION ALL SELECT round_id, to_jsonb(p) FROM round_players p WHERE ${isOrphan};
  IF NOT EXISTS (SELECT FROM orphaned_rows) THEN DROP TABLE orphaned_rows; END IF;
END $$;
`;

export const DROP =
  'DROP TABLE old_rounds, round_events, round_players, ledger_entries, commitments;';
