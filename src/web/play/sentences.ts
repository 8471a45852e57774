import { ApiError, codeOf } from '../api/client';
import type { Round } from '../api/types';
import { wordFor } from '../text/describe';
import { seatsOf } from './model/client-state';
import type { Obstacle } from './model/obstacles';
import { locale, money, serverTime, words } from './state/session';

/** Includes the date, unless the time is today. */
function formatTime(time: string): string {
  const isToday = new Date(time).toDateString() === new Date(serverTime()).toDateString();
  return new Date(time).toLocaleString(
    locale.value,
    isToday ? { timeStyle: 'medium' } : { dateStyle: 'medium', timeStyle: 'short' },
  );
}

export function describeObstacle({ reason, until, limit }: Obstacle): string {
  const { refusals, limits, blockedUntil } = words.value;
  if (limit) {
    const { kind, period, amount, remaining, resetsAt } = limit;
    const name = wordFor(kind === 'stake' ? limits.stake : limits.loss, period);
    const left = limits.leaves(name, money.value.short(amount), money.value.short(remaining));
    return resetsAt ? `${left} ${limits.resets(formatTime(resetsAt))}` : left;
  }
  if (reason === 'player_blocked' && until) return blockedUntil(formatTime(until));
  return wordFor(refusals, reason in refusals ? reason : 'other');
}

export function describeError(error: unknown): string {
  const { retryAt, limit, message } = error instanceof ApiError ? error.problem : {};
  const sentence = describeObstacle({ reason: codeOf(error), until: retryAt, limit });
  return message ? `${sentence} ${message}` : sentence;
}

function describeNet({ status, staked, paid }: Round): string {
  const { roundVoid, roundOver, youWon, youLost, brokeEven } = words.value;
  if (staked === 0) return roundOver;
  if (status === 'void') return roundVoid;
  if (paid === staked) return brokeEven;
  const net = money.value.full(Math.abs(paid - staked));
  return paid > staked ? youWon(net) : youLost(net);
}

export function describeResult(round: Round, { isPast }: { isPast: boolean }): string {
  const { lastRound, timeRanOut } = words.value;
  const seats = seatsOf(round);
  const isLate = round.events.some(({ by, seat = 0 }) => by === 'timeout' && seats.includes(seat));
  const result = isLate ? `${timeRanOut} ${describeNet(round)}` : describeNet(round);
  return isPast && round.staked > 0 ? lastRound(result) : result;
}
