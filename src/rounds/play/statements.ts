import { RowSet, sortedBy } from '../../platform/database/row-set';
import { changingExactly, type Sql, sql } from '../../platform/database/sql';
import { claimStakers } from '../../sessions/players';
import { applyDebits, queueCredits } from '../../wallet/external/outbox';
import { post } from '../../wallet/postings';
import { succeed } from '../seeds';
import type { RoundEventRow } from '../stored/round-event.entity';
import type { RoundPlayerRow } from '../stored/round-player.entity';
import type { RoundRow } from '../stored/round.entity';
import type { Writes } from './writes';

const MOVING = {
  id: 'uuid',
  version: 'int',
  status: 'text',
  deadline: 'timestamptz',
  renewed: 'boolean',
  endedAt: 'timestamptz',
  staked: 'bigint',
  paid: 'bigint',
  mac: 'hex',
  serverSeed: 'hex',
  voidReason: 'text',
  voidKeyId: 'uuid',
} as const;

const MOVED_ROUNDS = new RowSet<RoundRow>(MOVING);

const OPENED_ROUNDS = new RowSet<RoundRow>({
  ...MOVING,
  operatorId: 'text',
  tableId: 'text',
  holder: 'text',
  tableVersion: 'int',
  gameId: 'text',
  currency: 'text',
  walletId: 'uuid',
  format: 'int',
  startedAt: 'timestamptz',
  serverSeedHash: 'hex',
  encryptedSeed: 'hex',
  nextRoundId: 'uuid',
  nextServerSeedHash: 'hex',
});

const EVENTS = new RowSet<Partial<RoundEventRow>>({
  roundId: 'uuid',
  operatorId: 'text',
  seq: 'int',
  type: 'text',
  at: 'timestamptz',
  position: 'int',
  card: 'text',
  step: 'int',
  seat: 'int',
  hand: 'int',
  action: 'text',
  outcome: 'text',
  amount: 'bigint',
  by: 'text',
  sessionId: 'uuid',
});

const PAYING = {
  roundId: 'uuid',
  playerId: 'text',
  listedAt: 'timestamptz',
  staked: 'bigint',
  paid: 'bigint',
} as const;

const PAID_PLAYERS = new RowSet<RoundPlayerRow>(PAYING);

const SEATED_PLAYERS = new RowSet<RoundPlayerRow>({
  ...PAYING,
  operatorId: 'text',
  sessionId: 'uuid',
  seats: 'int[]',
  clientSeed: 'text',
});

const LEAVES = new RowSet<Writes['leaves'][number]>({
  roundId: 'uuid',
  operatorId: 'text',
  endedAt: 'timestamptz',
  leafHash: 'hex',
  mac: 'hex',
});

/** A conflict if another command has moved any of them since it was read. */
const moveRounds = (rounds: RoundRow[]): Sql =>
  changingExactly(
    rounds.length,
    sql`UPDATE rounds r
        SET version = m.version, status = m.status, deadline = m.deadline, renewed = m.renewed,
            claimed_until = NULL, mac = m.mac, ended_at = m.ended_at, staked = m.staked, paid = m.paid,
            server_seed = m.server_seed, void_reason = m.void_reason, void_key_id = m.void_key_id,
            encrypted_seed = CASE WHEN m.ended_at IS NULL THEN r.encrypted_seed END
        FROM ${MOVED_ROUNDS.of(sortedBy(rounds, ({ id }) => id))} m
        WHERE r.id = m.id AND r.version = m.version - 1`,
  );

const payPlayers = (players: RoundPlayerRow[]): Sql => sql`
  UPDATE round_players p SET listed_at = n.listed_at, staked = n.staked, paid = n.paid
  FROM ${PAID_PLAYERS.of(players)} n WHERE (p.round_id, p.player_id) = (n.round_id, n.player_id)`;

/** One statement for each kind of row, in the order in which every transaction takes its locks. */
const STATEMENTS: { [Kind in keyof Writes]: (rows: Writes[Kind]) => Sql } = {
  successions: succeed,
  openedRounds: (rows) => OPENED_ROUNDS.insertInto('rounds', rows),
  movedRounds: moveRounds,
  stakers: claimStakers,
  postings: post,
  events: (rows) => EVENTS.insertInto('round_events', rows),
  seatedPlayers: (rows) => SEATED_PLAYERS.insertInto('round_players', rows),
  paidPlayers: payPlayers,
  appliedDebits: applyDebits,
  credits: queueCredits,
  leaves: (rows) => LEAVES.insertInto('seal_queue', rows),
};

function statementFor<Kind extends keyof Writes>(kind: Kind, batch: Pick<Writes, Kind>[]): Sql[] {
  const rows = ([] as unknown[]).concat(...batch.map((writes) => writes[kind])) as Writes[Kind];
  return rows.length > 0 ? [STATEMENTS[kind](rows)] : [];
}

const KINDS = Object.keys(STATEMENTS) as (keyof Writes)[];

export const statementsFor = (batch: Writes[]): Sql[] =>
  KINDS.flatMap((kind) => statementFor(kind, batch));
