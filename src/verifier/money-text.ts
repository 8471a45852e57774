import { show } from '../evidence/replay/discrepancy';
import { decimalsOf } from '../platform/money';

export type Money = (amount: unknown) => string;

/** Play money is not in ISO 4217, and has two decimals. */
export function moneyIn(currency: string): Money {
  const decimals = decimalsOf(currency) ?? 2;
  return (amount) => {
    if (!Number.isSafeInteger(amount) || (amount as number) < 0) return show(amount);
    const digits = String(amount).padStart(decimals + 1, '0');
    const point = digits.length - decimals;
    return `${digits.slice(0, point)}${decimals > 0 ? '.' : ''}${digits.slice(point)} ${currency}`;
  };
}
