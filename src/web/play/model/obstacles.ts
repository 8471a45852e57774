import type { Limit } from '../../api/types';
import type { View } from './view';

/** Why a stake would be refused. */
export interface Obstacle {
  /** An error code, or `round_elsewhere`. */
  reason: string;
  until?: string | null;
  limit?: Limit;
}

/** The operator's wallet decides for itself, and may have changed its mind. */
export const mayBeTried = ({ reason }: Obstacle): boolean => reason.startsWith('wallet_');

const isOver = (time: string | null | undefined, now: number) => !!time && Date.parse(time) <= now;

/** Those that the page does not judge for itself from fresher news. */
const SESSION_REASONS = [
  'table_closed',
  'invalid_bet',
  'wallet_session_expired',
  'wallet_unavailable',
];

/** What stops any stake of this size: a bet, or a double, split or insurance. */
export function obstacleToStake(
  { session: { betting, tightestLimit: limit }, balance }: View,
  cost: number,
  now: number,
): Obstacle | null {
  if (betting.reason === 'player_blocked' && !isOver(betting.until, now))
    return { reason: betting.reason, until: betting.until };
  if (limit && cost > limit.remaining && !isOver(limit.resetsAt, now))
    return { reason: 'limit_exceeded', limit };
  return balance !== null && cost > balance ? { reason: 'insufficient_funds' } : null;
}

export function obstacleToBet(view: View, cost: number, now: number): Obstacle | null {
  const { session, latest, unfinished, isBehind } = view;
  const { betting, nextBetAt, policy } = session;
  const toStake = obstacleToStake(view, cost, now);
  if (toStake?.reason === 'player_blocked') return toStake;
  if (betting.reason === 'table_closed') return { reason: betting.reason };
  if (
    isBehind ||
    unfinished.length > 0 ||
    (latest && !latest.endedAt && latest.status !== 'betting')
  )
    return { reason: 'round_in_progress' };
  const isOfIdleTable = !session.openRoundId && (!latest || session.now > (latest.endedAt ?? '~'));
  if (betting.reason === 'round_in_progress' && policy.oneOpenRound && isOfIdleTable)
    return { reason: 'round_elsewhere' };
  if (toStake) return toStake;
  if (nextBetAt && !isOver(nextBetAt, now)) return { reason: 'too_soon', until: nextBetAt };
  return betting.reason && SESSION_REASONS.includes(betting.reason)
    ? { reason: betting.reason }
    : null;
}
