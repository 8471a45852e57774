import type { Time } from '../infra/common';
import { type Limited, periodAt } from './limit-periods';
import type { LimitUsage } from './limit-usage.entity';
import { isUsageOf } from './protection';

/** A change to each of a player's usages whose period had begun by `stakedAt`. */
export interface UsageChange {
  playerId: string;
  currency: string;
  stakedAt: Time;
  staked: number;
  paid: number;
}

export interface PlayerLimits extends Limited {
  usages: LimitUsage[] | null;
  /** The time of the wallet's last entry. */
  postedAt: Time | null;
}

/** An empty usage for each present period that the player has a limit in. */
export function blankUsages(player: Limited, now: Time, currency?: string): LimitUsage[] {
  const blanks: LimitUsage[] = [];
  for (const limit of player.limits) {
    if ((currency ?? limit.currency) !== limit.currency || blanks.some(isUsageOf(limit))) continue;
    const { period } = limit;
    const { from: startsAt, to: resetsAt } = periodAt(player, period, now);
    blanks.push({ currency: limit.currency, period, startsAt, resetsAt, staked: 0, paid: 0 });
  }
  return blanks;
}

/**
 * The usages of the present periods. Those in `fresh` start from 0, because their stored period is over.
 * Returns null if the ledger must be counted: a usage was never stored, the clock has stepped back out
 * of its period, or the wallet already has an entry in the new period.
 */
export function usagesAt(player: PlayerLimits, currency: string, now: Time) {
  const [usages, fresh]: [LimitUsage[], LimitUsage[]] = [[], []];
  for (const blank of blankUsages(player, now, currency)) {
    const kept = player.usages?.find(isUsageOf(blank));
    const isUntouched = !player.postedAt || player.postedAt < blank.startsAt;
    if (kept?.startsAt === blank.startsAt) usages.push(kept);
    else if (kept && kept.resetsAt <= blank.startsAt && isUntouched) fresh.push(blank);
    else return null;
  }
  return { usages: [...usages, ...fresh], fresh };
}

/**
 * Shares a payout among a round's stakes, oldest first, so that the shares from any stake onwards
 * add up to their part of it, rounded down. Each share then counts in the period of its stake.
 */
export function sharesOf(paid: number, stakes: number[]): number[] {
  const all = stakes.reduce((sum, stake) => sum + stake, 0);
  // A free chip alone stakes no cash, and its bet gets all that it won.
  if (all === 0) return stakes.map((_, index) => (index === 0 ? paid : 0));
  const partOf = (staked: number) => Number((BigInt(paid) * BigInt(staked)) / BigInt(all));
  let left = all;
  return stakes.map((stake) => partOf(left) - partOf((left -= stake)));
}
