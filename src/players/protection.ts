import { latestOf, Refusal, secondsAfter, secondsBetween, type Time } from '../infra/common';
import type { LimitUsage } from './limit-usage.entity';
import type { Limit, Player } from './player.entity';

export type Excludable = Pick<Player, 'excluded' | 'excludedUntil'>;

export const isExcluded = ({ excluded, excludedUntil }: Excludable, now: Time): boolean =>
  excluded && (excludedUntil === null || now < excludedUntil);

export function checkNotExcluded(player: Excludable, now: Time): void {
  if (!isExcluded(player, now)) return;
  const until = player.excludedUntil ? ` until ${player.excludedUntil}` : '';
  throw new Refusal('player_blocked', `The player may not bet${until}.`, {
    retryAt: player.excludedUntil ?? undefined,
  });
}

/** Null if the player need not wait. */
export function paceEndOf(lastBetAt: Time | null, minRoundSeconds: number, now: Time): Time | null {
  // A last bet in the future means that the clock stepped back.
  if (lastBetAt === null || lastBetAt > now || minRoundSeconds === 0) return null;
  const next = secondsAfter(lastBetAt, minRoundSeconds);
  return now < next ? next : null;
}

export function checkPace(lastBetAt: Time | null, minRoundSeconds: number, now: Time): void {
  const next = paceEndOf(lastBetAt, minRoundSeconds, now);
  if (!next) return;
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
export const usedOf = ({ kind }: Limit, { staked, paid }: LimitUsage): number =>
  kind === 'loss' ? staked - paid : staked;

export const isUsageOf = (limit: Pick<Limit, 'period' | 'currency'>) => (usage: LimitUsage) =>
  usage.period === limit.period && usage.currency === limit.currency;

/** What remains of each limit, smallest first. `usages` are of the present periods, in one currency. */
export const limitsLeft = (limits: Limit[], usages: LimitUsage[]) =>
  limits
    .flatMap((limit) => {
      const usage = usages.find(isUsageOf(limit));
      if (!usage) return [];
      const { kind, period, amount } = limit;
      const remaining = Math.max(0, amount - usedOf(limit, usage));
      return { kind, period, amount, remaining, resetsAt: usage.resetsAt };
    })
    .sort((a, b) => a.remaining - b.remaining || secondsBetween(a.resetsAt, b.resetsAt));

export function checkLimits(limits: Limit[], usages: LimitUsage[], cost: number): void {
  const inTheWay = limitsLeft(limits, usages).filter(({ remaining }) => cost > remaining);
  const [limit] = inTheWay;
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

export const capLeft = (amount: number, lost: number) => ({
  kind: 'loss',
  period: 'session',
  amount,
  remaining: Math.max(0, amount - lost),
});

export function checkSessionLoss(amount: number | undefined, lost: number, cost: number): void {
  if (amount === undefined || lost + cost <= amount) return;
  const limit = capLeft(amount, lost);
  throw new Refusal(
    'limit_exceeded',
    `A session may lose at most ${amount}. This session has ${limit.remaining} left.`,
    { cost, limit },
  );
}
