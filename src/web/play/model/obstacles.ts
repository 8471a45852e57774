import { seatsOf, type Session } from '#client';
import type { Limit } from '../../api/types';
import type { View } from './view';

/** Why a stake would be refused. */
export interface Obstacle {
  /** An error code, or `round_elsewhere`. */
  reason: string;
  until?: string | null;
  limit?: Limit;
  /** The kind of the exclusion, if the player asked for it. */
  exclusion?: string;
}

/** The operator's wallet may accept a stake that it refused before, so the player may try. */
export const mayBeTried = ({ reason }: Obstacle): boolean => reason.startsWith('wallet_');

const isOver = (time: string | null | undefined, now: number) => !!time && Date.parse(time) <= now;

/** These reasons are taken from the session. The page works out the others from newer data. */
const SESSION_REASONS = [
  'table_closed',
  'invalid_bet',
  'wallet_session_expired',
  'wallet_unavailable',
];

export function findExclusion(
  { betting, ownExclusion: own }: Session,
  now: number,
): Obstacle | null {
  const reason = 'player_blocked';
  if (own && !isOver(own.until, now)) return { reason, until: own.until, exclusion: own.kind };
  return betting.reason === reason && !isOver(betting.until, now)
    ? { reason, until: betting.until }
    : null;
}

/** What prevents a stake of this size, whether it is a bet, double, split or insurance. */
export function obstacleToStake(
  { session, balance }: View,
  cost: number,
  now: number,
): Obstacle | null {
  const [exclusion, limit] = [findExclusion(session, now), session.tightestLimit];
  if (exclusion) return exclusion;
  if (limit && cost > limit.remaining && !isOver(limit.resetsAt, now))
    return { reason: 'limit_exceeded', limit };
  return balance !== null && cost > balance ? { reason: 'insufficient_funds' } : null;
}

/** The session may be older than the last round, so also count the pace from that round's bet. */
function paceEndsAt(
  { session: { pacedUntil, table }, lastFinished }: View,
  now: number,
): string | null {
  if (pacedUntil && !isOver(pacedUntil, now)) return pacedUntil;
  const seats = lastFinished ? seatsOf(lastFinished) : [];
  const bet = lastFinished?.events.find(
    (event) => event.type === 'bet_placed' && seats.includes(event.seat),
  );
  if (!bet || !table.minRoundSeconds) return null;
  const end = Date.parse(bet.at) + table.minRoundSeconds * 1000;
  return end > now ? new Date(end).toISOString() : null;
}

/** Causes that are the player's own come before another player's round, because they outlast it. */
export function obstacleToBet(view: View, cost: number, now: number): Obstacle | null {
  const { session, latest, unfinished, isBehind } = view;
  const { betting, otherRoundId } = session;
  const toStake = obstacleToStake(view, cost, now);
  if (toStake?.reason === 'player_blocked') return toStake;
  if (betting.reason === 'table_closed') return { reason: betting.reason };
  if (isBehind || unfinished.length > 0) return { reason: 'round_in_progress' };
  if (otherRoundId) return { reason: 'round_elsewhere' };
  if (toStake) return toStake;
  const until = paceEndsAt(view, now);
  if (until) return { reason: 'too_soon', until };
  if (latest && !latest.endedAt && latest.status !== 'betting')
    return { reason: 'round_in_progress' };
  return betting.reason && SESSION_REASONS.includes(betting.reason)
    ? { reason: betting.reason }
    : null;
}
