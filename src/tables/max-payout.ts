import { LRUCache } from 'lru-cache';
import { findBestDeal } from '../game/analysis';
import type { TableConfig } from './table-version.entity';

/** Every read of a session shows its table, so the search is done once. */
const known = new LRUCache<string, number>({ max: 10_000 });

/** The most that one round can pay to all of its players. */
export function maxPayoutAt({ rules, terms }: TableConfig): number {
  const seats = terms.mode === 'solo' ? terms.maxSeatsPerPlayer : terms.seats;
  const bets = { seats, bet: terms.maxBet, sideBet: terms.maxSideBet ?? 0 };
  const key = JSON.stringify([rules, bets]);
  const payout = known.get(key) ?? findBestDeal(rules, bets).payout;
  known.set(key, payout);
  return payout;
}
