import { takingsOf } from '../../engine/takings';
import type { RecordedEvent, RecordedPlayer } from '../../evidence/record';
import { asTime, type Sql, sql, verbatim } from '../../platform/database/sql';
import type { RoundPlayerRow } from './round-player.entity';
import type { RoundRow } from './round.entity';

export type RoundPlayer = Omit<RecordedPlayer, 'staked' | 'paid'> &
  Pick<RoundPlayerRow, 'staked' | 'paid'>;

export interface StoredRound extends RoundRow {
  /** In no particular order. */
  players: RoundPlayer[];
  events: RecordedEvent[];
}

/** The events of the round `r`, as they are recorded. */
export const EVENTS = sql`
  json_strip_nulls(array_to_json(ARRAY(SELECT e FROM (
    SELECT seq, type, ${asTime('at')} AS at, position, card, step, seat, hand, action, outcome, amount, by,
           session_id AS "sessionId"
    FROM round_events WHERE round_id = r.id ORDER BY seq) e)))`;

export const PLAYERS = sql`
  array_to_json(ARRAY(SELECT p FROM (
    SELECT player_id AS "playerId", session_id AS "sessionId", seats, client_seed AS "clientSeed", staked, paid
    FROM round_players WHERE round_id = r.id) p))`;

/** The columns of a `StoredRound`, from `rounds r`. One statement, so they are of one moment. */
export const STORED_ROUND = sql`r.*, ${PLAYERS} AS players, ${EVENTS} AS events`;

/** Holds for the open round `r` at the place of the given row. */
export const isOpenAt = (place: string): Sql =>
  verbatim(`r.ended_at IS NULL AND (r.operator_id, r.table_id, r.holder)
            = (${place}.operator_id, ${place}.table_id, ${place}.holder)`);

export const playerIn = (round: StoredRound, playerId: string): RoundPlayer | undefined =>
  round.players.find((player) => player.playerId === playerId);

/** A round whose seed was damaged ends with an empty one. */
export const revealedSeedOf = ({ serverSeed }: RoundRow): string | null =>
  serverSeed === '' ? null : serverSeed;

/** As they were paid once the round has ended, and until then by its events. */
export const takingsOfPlayer = ({ events }: StoredRound, { staked, paid, seats }: RoundPlayer) =>
  staked === null || paid === null ? takingsOf(events, seats) : { staked, paid };
