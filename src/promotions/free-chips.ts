import { refusalOf, type Time } from '../infra/common';
import type { Grant } from './grant.entity';

interface ChipBet {
  amount: number;
  grantId?: string;
}

interface Table {
  tableId: string;
  currency: string;
}

export const remainingOf = ({ count, used }: Grant): number => count - used;

export const isCancelled = ({ endsAt, expiresAt }: Grant): boolean => endsAt < expiresAt;

/** Completes "the grant, which …". Null if the grant's chips can be bet at this table now. */
export function whyUnusable(grant: Grant, { tableId, currency }: Table, now: Time): string | null {
  if (isCancelled(grant)) return 'was cancelled';
  if (grant.expiresAt <= now) return `expired at ${grant.expiresAt}`;
  if (remainingOf(grant) === 0) return 'is used up';
  if (grant.currency !== currency)
    return `is in ${grant.currency}, and this table is in ${currency}`;
  return grant.tableIds?.includes(tableId) === false ? `is not for the table ${tableId}` : null;
}

/** `grants` are the player's own, so another player's grant is refused as an unknown grant is. */
export function checkFreeChips(
  grants: Grant[],
  bets: readonly ChipBet[],
  table: Table,
  now: Time,
): void {
  for (const [index, { amount, grantId }] of bets.entries()) {
    if (grantId === undefined) continue;
    const refusal = (name: keyof ChipBet, why: string) => {
      const field = `bets[${index}].${name}`;
      return refusalOf('invalid_bet', [{ field, message: `${field} ${why}` }]);
    };
    const grant = grants.find(({ id }) => id === grantId);
    if (!grant) throw refusal('grantId', `names no grant of this player: ${grantId}`);
    const cause = whyUnusable(grant, table, now);
    if (cause) throw refusal('grantId', `names the grant ${grantId}, which ${cause}`);
    if (amount !== grant.amount)
      throw refusal('amount', `must be the chip’s value, ${grant.amount}, and not ${amount}`);
    if (bets.filter((bet) => bet.grantId === grantId).length > remainingOf(grant))
      throw refusal(
        'grantId',
        `names the grant ${grantId}, which has only ${remainingOf(grant)} left`,
      );
  }
}
