import { Refusal } from '../platform/refusal';
import { latestOf, secondsAfter, secondsBetween, type Time } from '../platform/time';
import type { Limit, Player } from './player.entity';
import type { Tally } from './tally.entity';

type Blockable = Pick<Player, 'blocked' | 'blockedUntil'>;

export const isBlocked = ({ blocked, blockedUntil }: Blockable, now: Time): boolean =>
  blocked && (blockedUntil === null || now < blockedUntil);

export function checkNotBlocked(player: Blockable, now: Time): void {
  if (!isBlocked(player, now)) return;
  const until = player.blockedUntil ? ` until ${player.blockedUntil}` : '';
  throw new Refusal('player_blocked', `The player may not bet${until}.`, {
    retryAt: player.blockedUntil ?? undefined,
  });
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
    retryAt: next,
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

/** A stake counts as lost until its round ends, so that no result can take a player past a limit. */
export const usedOf = ({ kind }: Limit, { staked, paid }: Tally): number =>
  kind === 'loss' ? staked - paid : staked;

export const isTallyFor = (limit: Pick<Limit, 'period' | 'currency'>) => (tally: Tally) =>
  tally.period === limit.period && tally.currency === limit.currency;

/** `tallies` are of the present periods, in the stake's currency. */
export function checkLimits(limits: Limit[], tallies: Tally[], cost: number): void {
  const inTheWay = limits.flatMap((limit) => {
    const tally = tallies.find(isTallyFor(limit));
    if (!tally || usedOf(limit, tally) + cost <= limit.amount) return [];
    const { kind, period, amount } = limit;
    const remaining = Math.max(0, amount - usedOf(limit, tally));
    return { kind, period, amount, remaining, resetsAt: tally.resetsAt };
  });
  const [limit] = inTheWay.sort(
    (a, b) => a.remaining - b.remaining || secondsBetween(a.resetsAt, b.resetsAt),
  );
  if (!limit) return;
  const { kind, amount, period, remaining, resetsAt } = limit;
  // A stake above a whole limit is refused in every period.
  const retryAt = inTheWay.every((each) => cost <= each.amount)
    ? latestOf(resetsAt, ...inTheWay.map((each) => each.resetsAt))
    : undefined;
  throw new Refusal(
    'limit_exceeded',
    `The ${kind} limit of ${amount} a ${period} leaves ${remaining} until ${resetsAt}.`,
    { cost, limit, retryAt },
  );
}
