import type { MigrationInterface, QueryRunner } from 'typeorm';

/** The entities say what each column is for. */
const TABLES = `
CREATE TABLE installation (
  id integer NOT NULL,
  secret_fingerprint bytea NOT NULL,
  CONSTRAINT installation_one_row CHECK (id = 1),
  CONSTRAINT installation_pkey PRIMARY KEY (id)
);

CREATE TABLE operators (
  id text COLLATE "C" NOT NULL,
  status text NOT NULL,
  CONSTRAINT operators_pkey PRIMARY KEY (id)
);

CREATE TABLE api_keys (
  id uuid NOT NULL,
  operator_id text COLLATE "C" NOT NULL,
  role text NOT NULL,
  hash bytea NOT NULL,
  created_at timestamptz(3) NOT NULL,
  revoked_at timestamptz(3),
  CONSTRAINT api_keys_pkey PRIMARY KEY (id)
);
CREATE UNIQUE INDEX api_keys_by_hash ON api_keys (hash);

CREATE TABLE changes (
  id uuid NOT NULL,
  operator_id text COLLATE "C" NOT NULL,
  at timestamptz(3) NOT NULL,
  subject text NOT NULL,
  subject_id text COLLATE "C" NOT NULL,
  action text NOT NULL,
  key_id uuid,
  reason text,
  before jsonb,
  after jsonb,
  CONSTRAINT changes_pkey PRIMARY KEY (id)
);
CREATE INDEX changes_by_time ON changes (operator_id, at, id);

CREATE TABLE checkpoints (
  operator_id text COLLATE "C" NOT NULL,
  size bigint NOT NULL,
  root_hash bytea NOT NULL,
  note text NOT NULL,
  signed_at timestamptz(3) NOT NULL,
  CONSTRAINT checkpoints_pkey PRIMARY KEY (operator_id, size)
);

CREATE TABLE log_faults (
  operator_id text COLLATE "C" NOT NULL,
  detail text NOT NULL,
  CONSTRAINT log_faults_pkey PRIMARY KEY (operator_id)
);

CREATE TABLE log_leaves (
  operator_id text COLLATE "C" NOT NULL,
  index bigint NOT NULL,
  round_id uuid NOT NULL,
  hashes bytea NOT NULL,
  CONSTRAINT log_leaves_pkey PRIMARY KEY (operator_id, index)
);
CREATE UNIQUE INDEX log_leaves_by_round ON log_leaves (round_id);

CREATE TABLE commitments (
  operator_id text COLLATE "C" NOT NULL,
  table_id text COLLATE "C" NOT NULL,
  holder text COLLATE "C" NOT NULL,
  round_id uuid NOT NULL,
  server_seed_hash bytea NOT NULL,
  encrypted_seed bytea NOT NULL,
  CONSTRAINT commitments_pkey PRIMARY KEY (operator_id, table_id, holder)
);

CREATE TABLE heartbeat (
  id integer NOT NULL,
  beat_at timestamptz(3) NOT NULL,
  resumed_at timestamptz(3) NOT NULL,
  CONSTRAINT heartbeat_one_row CHECK (id = 1),
  CONSTRAINT heartbeat_pkey PRIMARY KEY (id)
);

CREATE TABLE seal_queue (
  round_id uuid NOT NULL,
  operator_id text COLLATE "C" NOT NULL,
  ended_at timestamptz(3) NOT NULL,
  leaf_hash bytea NOT NULL,
  mac bytea NOT NULL,
  fault text,
  CONSTRAINT seal_queue_pkey PRIMARY KEY (round_id)
);
CREATE INDEX seal_queue_waiting ON seal_queue (operator_id, ended_at) WHERE fault IS NULL;

CREATE TABLE round_events (
  round_id uuid NOT NULL,
  at timestamptz(3) NOT NULL,
  amount bigint,
  seq integer NOT NULL,
  position integer,
  step integer,
  seat integer,
  hand integer,
  operator_id text COLLATE "C" NOT NULL,
  type text NOT NULL,
  card text,
  action text,
  by text,
  outcome text,
  session_id uuid,
  CONSTRAINT round_events_pkey PRIMARY KEY (round_id, seq)
);

CREATE TABLE round_players (
  round_id uuid NOT NULL,
  session_id uuid NOT NULL,
  listed_at timestamptz(3) NOT NULL,
  staked bigint,
  paid bigint,
  seats integer[] NOT NULL,
  operator_id text COLLATE "C" NOT NULL,
  player_id text COLLATE "C" NOT NULL,
  client_seed text,
  CONSTRAINT round_players_closed CHECK ((staked IS NULL) = (paid IS NULL)),
  CONSTRAINT round_players_pkey PRIMARY KEY (round_id, player_id)
);
CREATE INDEX round_players_history ON round_players (operator_id, player_id, listed_at, round_id);

CREATE TABLE rounds (
  id uuid NOT NULL,
  started_at timestamptz(3) NOT NULL,
  ended_at timestamptz(3),
  deadline timestamptz(3),
  claimed_until timestamptz(3),
  staked bigint NOT NULL,
  paid bigint NOT NULL,
  format integer NOT NULL,
  version integer NOT NULL,
  table_version integer NOT NULL,
  renewed boolean NOT NULL,
  operator_id text COLLATE "C" NOT NULL,
  table_id text COLLATE "C" NOT NULL,
  holder text COLLATE "C" NOT NULL,
  game_id text COLLATE "C" NOT NULL,
  currency text COLLATE "C" NOT NULL,
  status text NOT NULL,
  wallet_id uuid,
  server_seed_hash bytea NOT NULL,
  encrypted_seed bytea,
  mac bytea,
  server_seed bytea,
  next_round_id uuid NOT NULL,
  next_server_seed_hash bytea NOT NULL,
  void_reason text,
  void_key_id uuid,
  CONSTRAINT rounds_seed_hidden CHECK ((server_seed IS NULL) = (ended_at IS NULL)),
  CONSTRAINT rounds_ended CHECK ((status IN ('settled', 'void')) = (ended_at IS NOT NULL)),
  CONSTRAINT rounds_pkey PRIMARY KEY (id)
);
CREATE INDEX rounds_void ON rounds (operator_id, ended_at, id) WHERE status = 'void';
CREATE INDEX rounds_by_table ON rounds (operator_id, table_id, ended_at, id)
  WHERE ended_at IS NOT NULL;
CREATE INDEX rounds_by_end ON rounds (operator_id, ended_at, id) WHERE ended_at IS NOT NULL;
CREATE INDEX rounds_by_deadline ON rounds (deadline) WHERE deadline IS NOT NULL;
CREATE UNIQUE INDEX rounds_one_open ON rounds (operator_id, table_id, holder)
  WHERE ended_at IS NULL;

CREATE TABLE players (
  operator_id text COLLATE "C" NOT NULL,
  id text COLLATE "C" NOT NULL,
  version bigint NOT NULL DEFAULT 0,
  last_bet_at timestamptz(3),
  blocked boolean NOT NULL DEFAULT false,
  blocked_until timestamptz(3),
  limits jsonb NOT NULL DEFAULT '[]',
  time_zone text NOT NULL DEFAULT 'UTC',
  CONSTRAINT players_pkey PRIMARY KEY (operator_id, id)
);

CREATE TABLE tables (
  operator_id text COLLATE "C" NOT NULL,
  id text COLLATE "C" NOT NULL,
  game_id text COLLATE "C" NOT NULL,
  currency text COLLATE "C" NOT NULL,
  mode text NOT NULL,
  status text NOT NULL,
  version integer NOT NULL,
  chips jsonb,
  settings jsonb NOT NULL,
  created_at timestamptz(3) NOT NULL,
  CONSTRAINT tables_pkey PRIMARY KEY (operator_id, id)
);

CREATE TABLE sessions (
  id uuid NOT NULL,
  operator_id text COLLATE "C" NOT NULL,
  player_id text COLLATE "C" NOT NULL,
  table_id text COLLATE "C" NOT NULL,
  token_hash bytea NOT NULL,
  locale text NOT NULL,
  idle_seconds integer NOT NULL,
  reality_check_seconds integer,
  reality_check_due_at timestamptz(3),
  started_at timestamptz(3) NOT NULL,
  expires_at timestamptz(3) NOT NULL,
  ended_at timestamptz(3),
  CONSTRAINT sessions_pkey PRIMARY KEY (id)
);
CREATE UNIQUE INDEX sessions_by_token ON sessions (token_hash);

CREATE TABLE games (
  operator_id text COLLATE "C" NOT NULL,
  id text COLLATE "C" NOT NULL,
  name text NOT NULL,
  rules jsonb NOT NULL,
  seats integer NOT NULL,
  created_at timestamptz(3) NOT NULL,
  CONSTRAINT games_pkey PRIMARY KEY (operator_id, id)
);

CREATE TABLE game_analyses (
  rules_hash bytea NOT NULL,
  analysis json NOT NULL,
  CONSTRAINT game_analyses_pkey PRIMARY KEY (rules_hash)
);

CREATE TABLE table_versions (
  operator_id text COLLATE "C" NOT NULL,
  table_id text COLLATE "C" NOT NULL,
  version integer NOT NULL,
  rules jsonb NOT NULL,
  terms jsonb NOT NULL,
  CONSTRAINT table_versions_pkey PRIMARY KEY (operator_id, table_id, version)
);

CREATE TABLE operator_wallets (
  id uuid NOT NULL,
  operator_id text COLLATE "C" NOT NULL,
  url text NOT NULL,
  encrypted_secret bytea NOT NULL,
  connected boolean NOT NULL,
  CONSTRAINT operator_wallets_pkey PRIMARY KEY (id)
);
CREATE UNIQUE INDEX operator_wallets_one_connected ON operator_wallets (operator_id)
  WHERE connected;

CREATE TABLE wallet_calls (
  id uuid NOT NULL,
  operator_id text COLLATE "C" NOT NULL,
  wallet_id uuid NOT NULL,
  round_id uuid NOT NULL,
  player_id text COLLATE "C" NOT NULL,
  type text NOT NULL,
  body json NOT NULL,
  status text NOT NULL,
  attempts integer NOT NULL DEFAULT 0,
  last_error text,
  created_at timestamptz(3) NOT NULL,
  due_at timestamptz(3) NOT NULL,
  CONSTRAINT wallet_calls_pkey PRIMARY KEY (id)
);
CREATE UNIQUE INDEX wallet_calls_one_debit ON wallet_calls (round_id, player_id)
  WHERE type = 'debit' AND status = 'pending';
CREATE INDEX wallet_calls_open ON wallet_calls (operator_id, created_at, id)
  WHERE status IN ('pending', 'held');
CREATE INDEX wallet_calls_due ON wallet_calls (due_at) WHERE status = 'pending';

CREATE TABLE ledger_entries (
  operator_id text COLLATE "C" NOT NULL,
  player_id text COLLATE "C" NOT NULL,
  currency text COLLATE "C" NOT NULL,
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
  kind text NOT NULL,
  key_hash bytea,
  request_hash bytea,
  CONSTRAINT ledger_entries_covered CHECK (balance_after >= 0),
  CONSTRAINT ledger_entries_balanced CHECK (amount + in_play + house + cashier = 0),
  CONSTRAINT ledger_entries_pkey PRIMARY KEY (operator_id, player_id, currency, at, number)
);
CREATE UNIQUE INDEX ledger_entries_by_key ON ledger_entries (key_hash) WHERE key_hash IS NOT NULL;
CREATE UNIQUE INDEX ledger_entries_paid_once ON ledger_entries (round_id, player_id)
  WHERE kind IN ('payout', 'refund');
CREATE INDEX ledger_entries_by_round ON ledger_entries (round_id) WHERE round_id IS NOT NULL;
CREATE INDEX ledger_entries_by_time ON ledger_entries (operator_id, at, id);

CREATE TABLE wallets (
  operator_id text COLLATE "C" NOT NULL,
  player_id text COLLATE "C" NOT NULL,
  currency text COLLATE "C" NOT NULL,
  balance bigint NOT NULL DEFAULT 0,
  in_play bigint NOT NULL DEFAULT 0,
  entries bigint NOT NULL DEFAULT 0,
  posted_at timestamptz(3),
  CONSTRAINT wallets_in_play CHECK (in_play >= 0),
  CONSTRAINT wallets_covered CHECK (balance >= 0),
  CONSTRAINT wallets_pkey PRIMARY KEY (operator_id, player_id, currency)
);

ALTER TABLE api_keys ADD CONSTRAINT api_keys_operator
  FOREIGN KEY (operator_id) REFERENCES operators(id);

ALTER TABLE tables ADD CONSTRAINT tables_operator
  FOREIGN KEY (operator_id) REFERENCES operators(id);

ALTER TABLE sessions ADD CONSTRAINT sessions_table
  FOREIGN KEY (operator_id, table_id) REFERENCES tables(operator_id,id);

ALTER TABLE games ADD CONSTRAINT games_operator
  FOREIGN KEY (operator_id) REFERENCES operators(id);

ALTER TABLE table_versions ADD CONSTRAINT table_versions_table
  FOREIGN KEY (operator_id, table_id) REFERENCES tables(operator_id,id);

ALTER TABLE operator_wallets ADD CONSTRAINT operator_wallets_operator
  FOREIGN KEY (operator_id) REFERENCES operators(id);
`;

export class Tables1798156800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(TABLES);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward: restore a backup instead.'));
  }
}
