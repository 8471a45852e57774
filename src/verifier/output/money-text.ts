import { show } from '../../evidence';
import { decimalsOf } from '../../infra/common';

export type Money = (amount: unknown) => string;

/** An operator's own currency is shown in minor units, because no record gives its decimals. */
export function moneyIn(code: string): Money {
  const decimals = decimalsOf(code) ?? 0;
  const currency = decimalsOf(code) === undefined ? `minor units of ${code}` : code;
  return (amount) => {
    if (typeof amount !== 'bigint' && !Number.isSafeInteger(amount)) return show(amount);
    const sign = (amount as number | bigint) < 0 ? '-' : '';
    const digits = String(amount)
      .slice(sign.length)
      .padStart(decimals + 1, '0');
    const point = digits.length - decimals;
    return `${sign}${digits.slice(0, point)}${decimals > 0 ? '.' : ''}${digits.slice(point)} ${currency}`;
  };
}
