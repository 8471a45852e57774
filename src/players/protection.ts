import { Refusal } from '../platform/refusal';
import { latestOf, secondsAfter, secondsBetween, type Time } from '../platform/time';
import type { Limit, Player } from './player.entity';
import type { Tally } from './tally.entity';

export type Blockable = Pick<Player, 'blocked' | 'blockedUntil' | 'excluded' | 'excludedUntil'>;

const holdsAt = (isSet: boolean, until: Time | null, now: Time) =>
  isSet && (until === null || now < until);

export const isBlocked = (player: Blockable, now: Time): boolean =>
  holdsAt(player.blocked, player.blockedUntil, now);
export const isExcluded = (player: Blockable, now: Time): boolean =>
  holdsAt(player.excluded, player.excludedUntil, now);

/** What the block and the exclusions come to. Null if the player may bet. */
export function blockOf(player: Blockable, now: Time): { until: Time | null } | null {
  const ends = [
    ...(isBlocked(player, now) ? [player.blockedUntil] : []),
    ...(isExcluded(player, now) ? [player.excludedUntil] : []),
  ];
  if (ends.length === 0) return null;
  return { until: ends.includes(null) ? null : latestOf(now, ...ends) };
}

export function checkNotBlocked(player: Blockable, now: Time): void {
  const block = blockOf(player, now);
  if (!block) return;
  const until = block.until ? ` until ${block.until}` : '';
  throw new Refusal('player_blocked', `The player may not bet${until}.`, {
    retryAt: block.until ?? undefined,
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

/** What each limit leaves, the least first. `tallies` are of the present periods, in one currency. */
export const limitsLeft = (limits: Limit[], tallies: Tally[]) =>
  limits
    .flatMap((limit) => {
      const tally = tallies.find(isTallyFor(limit));
      if (!tally) return [];
      const { kind, period, amount } = limit;
      const remaining = Math.max(0, amount - usedOf(limit, tally));
      return { kind, period, amount, remaining, resetsAt: tally.resetsAt };
    })
    .sort((a, b) => a.remaining - b.remaining || secondsBetween(a.resetsAt, b.resetsAt));

export function checkLimits(limits: Limit[], tallies: Tally[], cost: number): void {
  const inTheWay = limitsLeft(limits, tallies).filter(({ remaining }) => cost > remaining);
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
    `The cap of ${amount} on what a session may lose leaves ${limit.remaining}.`,
    { cost, limit },
  );
}
