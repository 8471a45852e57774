/** The entities say what each column is for. Keys come after the copy, which is faster. */
export const TABLES = `
ALTER TABLE rounds RENAME TO old_rounds;
ALTER TABLE installation RENAME secret_fingerprint TO fingerprint;
ALTER TABLE seal_queue RENAME fault TO refusal;
ALTER TABLE sessions ADD mac bytea NOT NULL DEFAULT '';
ALTER TABLE sessions ALTER mac DROP DEFAULT;
ALTER TABLE wallet_calls RENAME body TO call;
ALTER TABLE wallet_calls ADD mac bytea NOT NULL DEFAULT '';
ALTER TABLE wallet_calls ALTER mac DROP DEFAULT;
ALTER TABLE wallets ADD key bigint GENERATED ALWAYS AS IDENTITY;

CREATE TABLE places (
  operator_id text COLLATE "C" NOT NULL,
  player_id text COLLATE "C" NOT NULL,
  table_id text COLLATE "C" NOT NULL,
  version bigint NOT NULL,
  wake_at timestamptz(3),
  mac bytea NOT NULL,
  next_round_id uuid NOT NULL,
  next_server_seed_hash bytea NOT NULL,
  next_encrypted_seed bytea NOT NULL,
  format integer NOT NULL,
  round_id uuid,
  table_version integer,
  game_id text COLLATE "C",
  currency text COLLATE "C",
  wallet_id uuid,
  status text,
  started_at timestamptz(3),
  deadline timestamptz(3),
  renewed boolean,
  staked bigint,
  server_seed_hash bytea,
  encrypted_seed bytea,
  players json,
  events text,
  CONSTRAINT places_watched CHECK (round_id IS NULL OR wake_at IS NOT NULL)
) WITH (fillfactor = 50);

CREATE TABLE rounds (
  id uuid NOT NULL,
  started_at timestamptz(3) NOT NULL,
  ended_at timestamptz(3) NOT NULL,
  staked bigint NOT NULL,
  paid bigint NOT NULL,
  format integer NOT NULL,
  table_version integer NOT NULL,
  operator_id text COLLATE "C" NOT NULL,
  table_id text COLLATE "C" NOT NULL,
  game_id text COLLATE "C" NOT NULL,
  currency text COLLATE "C" NOT NULL,
  status text NOT NULL,
  wallet_id uuid,
  server_seed_hash bytea NOT NULL,
  server_seed bytea,
  next_round_id uuid NOT NULL,
  next_server_seed_hash bytea NOT NULL,
  void_reason text,
  void_key_id uuid,
  players json NOT NULL,
  events text NOT NULL,
  CONSTRAINT rounds_have_ended CHECK (status IN ('settled', 'void'))
);

CREATE TABLE player_rounds (
  wallet_key bigint NOT NULL,
  ended_at timestamptz(3) NOT NULL,
  round_id uuid NOT NULL,
  operator_id text COLLATE "C" NOT NULL
);

CREATE TABLE ledger (
  wallet_key bigint NOT NULL,
  at timestamptz(3) NOT NULL,
  number bigint NOT NULL,
  id uuid NOT NULL,
  round_id uuid,
  amount bigint NOT NULL,
  in_play bigint NOT NULL,
  house bigint NOT NULL,
  cashier bigint NOT NULL,
  balance_after bigint NOT NULL,
  in_play_after bigint NOT NULL,
  external_balance bigint,
  external boolean NOT NULL,
  operator_id text COLLATE "C" NOT NULL,
  kind text NOT NULL,
  key_hash bytea,
  request_hash bytea,
  CONSTRAINT ledger_covered CHECK (balance_after >= 0),
  CONSTRAINT ledger_balanced CHECK (amount + in_play + house + cashier = 0)
);

CREATE TABLE last_bets (
  operator_id text COLLATE "C" NOT NULL,
  player_id text COLLATE "C" NOT NULL,
  table_id text COLLATE "C" NOT NULL,
  bets json NOT NULL,
  CONSTRAINT last_bets_pkey PRIMARY KEY (operator_id, player_id, table_id)
) WITH (fillfactor = 70);

CREATE TABLE limit_tallies (
  operator_id text COLLATE "C" NOT NULL,
  player_id text COLLATE "C" NOT NULL,
  currency text COLLATE "C" NOT NULL,
  period text NOT NULL,
  starts_at timestamptz(3) NOT NULL,
  resets_at timestamptz(3) NOT NULL,
  staked bigint NOT NULL,
  paid bigint NOT NULL,
  CONSTRAINT limit_tallies_pkey PRIMARY KEY (operator_id, player_id, currency, period)
) WITH (fillfactor = 70);

ALTER TABLE places ADD CONSTRAINT places_pkey PRIMARY KEY (operator_id, player_id, table_id);
`;

/** Each unique key has `operator_id`, and last where an id alone should also find its row. */
export const KEYS = `
CREATE INDEX places_by_waking ON places (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX places_in_use ON places (operator_id, player_id, table_id) WHERE wake_at IS NOT NULL;
CREATE INDEX places_by_format ON places (format) WHERE format > 1;

ALTER TABLE rounds ADD CONSTRAINT rounds_pkey PRIMARY KEY (id, operator_id);
CREATE INDEX rounds_by_end ON rounds (operator_id, ended_at) WHERE ended_at IS NOT NULL;
CREATE INDEX rounds_by_table ON rounds (operator_id, table_id, ended_at) WHERE ended_at IS NOT NULL;
CREATE INDEX rounds_void ON rounds (operator_id, ended_at, id) WHERE status = 'void';

ALTER TABLE player_rounds ADD CONSTRAINT player_rounds_pkey
  PRIMARY KEY (wallet_key, ended_at, round_id, operator_id);

CREATE UNIQUE INDEX wallets_by_key ON wallets (key, operator_id);
ALTER TABLE ledger ADD CONSTRAINT ledger_pkey PRIMARY KEY (wallet_key, at, number, operator_id);
CREATE UNIQUE INDEX ledger_by_key ON ledger (key_hash, operator_id) WHERE key_hash IS NOT NULL;
CREATE UNIQUE INDEX ledger_paid_once ON ledger (round_id, wallet_key, operator_id)
  WHERE kind IN ('payout', 'refund');
CREATE INDEX ledger_by_round ON ledger (round_id, operator_id) WHERE round_id IS NOT NULL;
CREATE INDEX ledger_by_time ON ledger (operator_id, at) WHERE at IS NOT NULL;

DROP INDEX log_leaves_by_round, sessions_by_token, wallet_calls_one_debit;
CREATE UNIQUE INDEX log_leaves_by_round ON log_leaves (round_id, operator_id);
CREATE UNIQUE INDEX sessions_by_token ON sessions (token_hash, operator_id) WHERE token_hash IS NOT NULL;
CREATE UNIQUE INDEX wallet_calls_one_debit ON wallet_calls (round_id, player_id, operator_id)
  WHERE type = 'debit' AND status = 'pending';
${Object.entries({
  seal_queue: 'round_id',
  sessions: 'id',
  wallet_calls: 'id',
  operator_wallets: 'id',
})
  .map(
    ([table, id]) => `
ALTER TABLE ${table} DROP CONSTRAINT ${table}_pkey, ADD CONSTRAINT ${table}_pkey PRIMARY KEY (${id}, operator_id);`,
  )
  .join('')}
`;

const word = (mark: string) => `substring(line FROM ' ${mark}([^ ]*)')`;
const whole = (mark: string) => `substring(line FROM ' ${mark}(-?[0-9]{1,18})(?: |$)')::bigint`;

/** Citus can run a union across shards only at the top of a view. */
const ofEveryRound = (select: (rounds: string) => string) =>
  [
    'id, operator_id, ended_at AS listed_at, players, events FROM rounds',
    'round_id AS id, operator_id, started_at AS listed_at, players, events FROM places WHERE wake_at IS NOT NULL AND round_id IS NOT NULL',
  ]
    .map((rounds) => select(`(SELECT ${rounds})`))
    .join(' UNION ALL ');

/** A later migration may add columns at the end. */
export const roundEventsView = (moreColumns = '') =>
  ofEveryRound(
    (rounds) => `
SELECT r.id AS round_id, substr(e.timed, 7)::timestamptz(3) AS at, ${whole('[$]')} AS amount,
       coalesce(${whole('seq')}, e.n - 1)::int AS seq, ${whole('#')}::int AS position,
       ${whole('step')}::int AS step, ${whole('seat')}::int AS seat, ${whole('hand')}::int AS hand,
       r.operator_id, split_part(line, ' ', 1) AS type, substring(line FROM ' ([0-9A-Z?][^ ]*)') AS card,
       ${word('do:')} AS action, ${word('by:')} AS by, ${word('is:')} AS outcome, ${word('in:')}::uuid AS session_id,
       ${word('on:')} AS kind${moreColumns}
FROM ${rounds} r, event_lines(r.events) e`,
  );

/** For people. The columns are those of the tables that they replace. */
export const VIEWS = `
CREATE FUNCTION event_lines(events text) RETURNS TABLE (line text, n bigint, timed text) LANGUAGE sql IMMUTABLE AS $$
  SELECT line, n, max(lpad(n::text, 6, '0') || nullif(split_part(split_part(line, ' @', 2), ' ', 1), '') COLLATE "C")
                  OVER (ORDER BY n)
  FROM unnest(string_to_array(rtrim(events, chr(10)), chr(10))) WITH ORDINALITY lines (line, n) $$;

CREATE VIEW round_events AS ${roundEventsView()};

CREATE VIEW round_players AS ${ofEveryRound(
  (rounds) => `
SELECT r.id AS round_id, (p ->> 1)::uuid AS session_id, r.listed_at, (p ->> 4)::bigint AS staked,
       (p ->> 5)::bigint AS paid, translate(p ->> 2, '[]', '{}')::int[] AS seats, r.operator_id,
       p ->> 0 AS player_id, p ->> 3 AS client_seed
FROM ${rounds} r, json_array_elements(r.players) p`,
)};

CREATE VIEW ledger_entries AS
SELECT operator_id,
       (SELECT player_id FROM wallets WHERE key = e.wallet_key AND operator_id = e.operator_id),
       (SELECT currency FROM wallets WHERE key = e.wallet_key AND operator_id = e.operator_id),
       at, number, id, round_id, amount, in_play, house, cashier, balance_after, in_play_after,
       external_balance, external, kind, key_hash, request_hash
FROM ledger e;
`;

export const appendOnly = (table: string) => `
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON ${table}
FOR EACH STATEMENT EXECUTE FUNCTION refuse_edit();`;

const fixed = (table: string, columns: string) => `
CREATE TRIGGER fixed_columns BEFORE UPDATE OF ${columns} ON ${table}
FOR EACH STATEMENT EXECUTE FUNCTION refuse_edit();`;

const SIGNED = `version, mac, next_round_id, next_server_seed_hash, next_encrypted_seed, format, round_id,
  table_version, game_id, currency, wallet_id, status, started_at, deadline, renewed, staked, server_seed_hash,
  encrypted_seed, players, events`;

/** A MAC shows an edit, but not an older row put back. That is what these refuse. */
export const guardsIn = (schema: string) => `
${['rounds', 'player_rounds', 'ledger'].map(appendOnly).join('')}
${fixed('wallets', 'operator_id, player_id, currency, key')}
${fixed('wallet_calls', 'id, operator_id, wallet_id, round_id, player_id, type, call')}
${fixed('places', 'operator_id, player_id, table_id')}
${fixed('sessions', 'id, operator_id, player_id, table_id, token_hash, mac, started_at, idle_seconds')}

CREATE TRIGGER never_removed BEFORE DELETE OR TRUNCATE ON places
FOR EACH STATEMENT EXECUTE FUNCTION refuse_edit();

CREATE TRIGGER begins_empty AFTER INSERT ON places FOR EACH ROW
WHEN (NEW.version <> 1 OR NEW.round_id IS NOT NULL) EXECUTE FUNCTION refuse_edit();

-- An edit uses up the version that the MAC covers, so it cannot be taken back unseen.
CREATE TRIGGER only_forward BEFORE UPDATE OF ${SIGNED} ON places FOR EACH ROW
WHEN (NEW.version <> OLD.version + 1
      OR (NEW.round_id = OLD.round_id AND starts_with(NEW.events, OLD.events) IS NOT TRUE))
EXECUTE FUNCTION refuse_edit();

-- The table is named with its schema, or a temporary one could stand in for it.
CREATE FUNCTION require_ended() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF NEW.round_id IS NOT NULL AND EXISTS (
    SELECT FROM ${schema}.rounds WHERE id = NEW.round_id AND operator_id = NEW.operator_id) THEN
    RAISE EXCEPTION 'round % has ended: history is append-only', NEW.round_id USING ERRCODE = 'restrict_violation';
  END IF;
  IF OLD.round_id IS NOT NULL AND NOT EXISTS (
    SELECT FROM ${schema}.rounds WHERE id = OLD.round_id AND operator_id = OLD.operator_id
                                   AND starts_with(events, coalesce(OLD.events, ''))) THEN
    RAISE EXCEPTION 'round % left its place without ending: history is append-only', OLD.round_id
      USING ERRCODE = 'restrict_violation';
  END IF;
  RETURN NULL;
END $$;

CREATE CONSTRAINT TRIGGER ends_whole AFTER UPDATE ON places INITIALLY DEFERRED FOR EACH ROW
WHEN (NEW.round_id IS DISTINCT FROM OLD.round_id)
EXECUTE FUNCTION require_ended();

-- Or a stake could be rolled back: as a copy under another id, or by being made pending again.
CREATE TRIGGER named_by_its_call BEFORE INSERT ON wallet_calls FOR EACH ROW
WHEN ((NEW.id::text, NEW.type) IS DISTINCT FROM (NEW.call ->> 'transactionId', NEW.call ->> 'type'))
EXECUTE FUNCTION refuse_edit();
CREATE TRIGGER ended_for_good BEFORE UPDATE OF status ON wallet_calls FOR EACH ROW
WHEN (OLD.status NOT IN ('pending', 'held', NEW.status) AND (OLD.status, NEW.status) <> ('resolved', 'delivered'))
EXECUTE FUNCTION refuse_edit();

CREATE TRIGGER ended_for_good BEFORE UPDATE ON sessions FOR EACH ROW
WHEN ((OLD.ended_at IS NOT NULL AND NEW.ended_at IS DISTINCT FROM OLD.ended_at)
      OR (OLD.expires_at < now() - interval '1 minute' AND NEW.expires_at > OLD.expires_at))
EXECUTE FUNCTION refuse_edit();
`;
