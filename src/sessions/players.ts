import { RowSet, sortedBy } from '../platform/database/row-set';
import { changingExactly, type Sql, sql } from '../platform/database/sql';
import { Refusal } from '../platform/refusal';
import { secondsAfter, secondsBetween, type Time } from '../platform/time';
import type { Player } from './player.entity';

/** A player exists from first use. */
export const enrolPlayer = (operatorId: string, id: string): Sql =>
  sql`INSERT INTO players (operator_id, id) VALUES (${operatorId}, ${id}) ON CONFLICT DO NOTHING`;

/** The player as a stake found them, with `lastBetAt` as it leaves them. */
export type Staker = Pick<Player, 'operatorId' | 'id' | 'version' | 'lastBetAt'>;

const STAKERS = new RowSet<Staker>({
  operatorId: 'text',
  id: 'text',
  version: 'bigint',
  lastBetAt: 'timestamptz',
});

/** A conflict if any of them has staked, or had their protection changed, since they were read. */
export const claimStakers = (stakers: readonly Staker[]): Sql =>
  changingExactly(
    stakers.length,
    sql`UPDATE players p SET version = p.version + 1, last_bet_at = s.last_bet_at
        FROM ${STAKERS.of(sortedBy(stakers, ({ id }) => id))} s
        WHERE (p.operator_id, p.id, p.version) = (s.operator_id, s.id, s.version)`,
  );

type Blockable = Pick<Player, 'blocked' | 'blockedUntil'>;

export const isBlocked = ({ blocked, blockedUntil }: Blockable, now: Time): boolean =>
  blocked && (blockedUntil === null || now < blockedUntil);

export function checkNotBlocked(player: Blockable, now: Time): void {
  if (!isBlocked(player, now)) return;
  const until = player.blockedUntil ? ` until ${player.blockedUntil}` : '';
  throw new Refusal('player_blocked', `The player may not bet${until}.`);
}

/** Null when the table's pace allows a bet now. */
export function nextBetAt(lastBetAt: Time | null, minRoundSeconds: number, now: Time): Time | null {
  // A last bet in the future means that the clock stepped back.
  if (lastBetAt === null || lastBetAt > now || minRoundSeconds === 0) return null;
  const next = secondsAfter(lastBetAt, minRoundSeconds);
  return now < next ? next : null;
}

export function checkPace(lastBetAt: Time | null, minRoundSeconds: number, now: Time): void {
  const next = nextBetAt(lastBetAt, minRoundSeconds, now);
  if (next === null) return;
  throw new Refusal('too_soon', `The next bet may be placed at ${next}.`, {
    retryAfterSeconds: secondsBetween(now, next),
  });
}

export function checkReality(dueAt: Time | null, now: Time): void {
  if (dueAt === null || now < dueAt) return;
  throw new Refusal(
    'reality_check_due',
    'Show the player the time played and the totals, then POST /sessions/current/reality-check.',
  );
}
