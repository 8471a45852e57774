import { codeOf, isMine, type Round, seatsOf, VentunoError } from '#client';
import { wordFor } from '../text/describe';
import { ownFreeChipsIn } from './model/free-chips';
import type { Obstacle } from './model/obstacles';
import { locale, money, serverTime, words } from './state/session';

/** Includes the date, unless the time is today. */
export function formatTime(time: string): string {
  const isToday = new Date(time).toDateString() === new Date(serverTime()).toDateString();
  return new Date(time).toLocaleString(
    locale.value,
    isToday ? { timeStyle: 'medium' } : { dateStyle: 'medium', timeStyle: 'short' },
  );
}

export function describeObstacle({ reason, until, limit, exclusion }: Obstacle): string {
  const { refusals, limits, exclusions, blockedUntil, pacedUntil } = words.value;
  if (limit) {
    const { kind, period, amount, remaining, resetsAt } = limit;
    const name = wordFor(kind === 'stake' ? limits.stake : limits.loss, period);
    const left = limits.leaves({
      name,
      amount: money.value.short(amount),
      left: money.value.short(remaining),
    });
    return resetsAt ? `${left} ${limits.resets({ time: formatTime(resetsAt) })}` : left;
  }
  if (exclusion === 'self_exclusion' || exclusion === 'time_out') {
    const name = exclusions[exclusion];
    return until ? `${name} ${exclusions.ends({ time: formatTime(until) })}` : name;
  }
  if (reason === 'too_soon' && until) return pacedUntil({ time: formatTime(until) });
  if (reason === 'player_blocked' && until) return blockedUntil({ time: formatTime(until) });
  return wordFor(refusals, reason in refusals ? reason : 'other');
}

export function describeError(error: unknown): string {
  const { retryAt, limit, message, errors } = error instanceof VentunoError ? error.problem : {};
  const isOfChip = errors?.some(({ field }) => field.endsWith('.grantId'));
  const reason = isOfChip ? 'free_chip_gone' : codeOf(error);
  const sentence = describeObstacle({ reason, until: retryAt, limit });
  return message ? `${sentence} ${message}` : sentence;
}

/** For example `€2.00`, `€5 free`, or `€2.00 + €5 free`. */
export function describeStake(cash: number, freeValue: number, form: 'full' | 'short'): string {
  if (freeValue === 0) return money.value[form](cash);
  const free = words.value.freeChips.worth({ amount: money.value.short(freeValue) });
  return cash > 0 ? `${money.value[form](cash)} + ${free}` : free;
}

/** Says which of the player's free chips return, and which are lost. */
export function describeFreeChips(round: Round): string[] {
  const [text, chips] = [words.value.freeChips, ownFreeChipsIn(round)];
  const returned = chips.filter(({ isReturned }) => isReturned).length;
  const lost = chips.filter(({ isReturned, won }) => !isReturned && won === 0).length;
  return [
    ...(lost ? [text.lost({ count: lost })] : []),
    ...(returned ? [text.returned({ count: returned })] : []),
  ];
}

/** Returns null if the player had only free chips, and they won nothing. */
function describeNet(round: Round): string | null {
  const { status, staked, paid } = round;
  const { roundVoid, roundOver, youWon, youLost, brokeEven } = words.value;
  if (!isMine(round)) return roundOver;
  if (status === 'void') return roundVoid;
  if (staked === 0 && paid === 0) return null;
  if (paid === staked) return brokeEven;
  const net = money.value.full(Math.abs(paid - staked));
  return paid > staked ? youWon({ amount: net }) : youLost({ amount: net });
}

export function describeResult(round: Round, { isPast }: { isPast: boolean }): string {
  const { lastRound, timeRanOut } = words.value;
  const seats = seatsOf(round);
  const isLate = round.events.some(
    (event) =>
      event.type === 'action_taken' && event.by === 'timeout' && seats.includes(event.seat),
  );
  const outcome = [describeNet(round), ...describeFreeChips(round)].filter(Boolean).join(' · ');
  const result = isLate ? `${timeRanOut} ${outcome}` : outcome;
  return isPast && isMine(round) ? lastRound({ result }) : result;
}
