import type { Terms } from '../evidence';
import { secondsAfter, type Time } from '../infra/common';
import { type Sql, sql } from '../infra/db';
import { IS_LIVE } from '../operators';

/** However long a table's betting window is, an absent player blocks a seat for no longer than this. */
const MAX_HOLD_SECONDS = 30;

/** The last round of a shared table. Both fields are null at a solo table, and before the first round. */
export interface LastRound {
  lastEndedAt: Time | null;
  /** The round's players whose sessions are still live. It is null after a void. */
  seatHolders: { playerId: string; seats: number[] }[] | null;
}

export interface HeldSeat {
  seat: number;
  playerId: string;
  until: Time;
}

/**
 * The `LastRound` of the table `t`. The table is given as a range, and `ended_at` has a bound, so that only the index by
 * table has this order. The players are read leniently, so that an edited round cannot stop the table.
 */
export const selectLastRound = (operatorId: string): Sql => sql`
  SELECT r.ended_at AS last_ended_at,
         CASE WHEN r.status = 'settled' AND r.ended_at > now() - make_interval(secs => ${MAX_HOLD_SECONDS}) THEN (
           SELECT json_agg(json_build_object('playerId', player ->> 0, 'seats', jsonb_path_query_array(player, '$[2][*]')))
           FROM jsonb_path_query(r.players::jsonb, '$[*]') player
           WHERE (SELECT ${IS_LIVE} FROM sessions s WHERE s.operator_id = ${operatorId}
                    AND s.id = substring(player ->> 1 FROM '^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$')::uuid)) END AS seat_holders
  FROM (SELECT ended_at, status, players FROM rounds
        WHERE t.mode = 'shared' AND operator_id = ${operatorId} AND table_id BETWEEN t.id AND t.id AND ended_at > '-infinity'
        ORDER BY table_id DESC, ended_at DESC LIMIT 1) r`;

/** The seats that wait for the last round's players. `bettors` have bet again, which frees their old seats. */
export function heldSeatsOf(
  { bettingSeconds }: Terms,
  { lastEndedAt, seatHolders, now }: LastRound & { now: Time },
  bettors: readonly unknown[],
): HeldSeat[] {
  // A round that ended in the future shows that the clock has stepped back, which must not lengthen a hold.
  if (!seatHolders || !lastEndedAt || lastEndedAt > now) return [];
  const until = secondsAfter(lastEndedAt, Math.min(bettingSeconds, MAX_HOLD_SECONDS));
  if (until <= now) return [];
  return seatHolders
    .filter(({ playerId }) => !bettors.includes(playerId))
    .flatMap(({ playerId, seats }) => seats.map((seat) => ({ seat, playerId, until })))
    .sort((a, b) => a.seat - b.seat);
}
