import { show, toDecimal } from '../../evidence';
import { decimalsOf } from '../../infra/common';

export type Money = (amount: unknown) => string;

/** An operator's own currency is shown in minor units, because no record gives its decimals. */
export function moneyIn(code: string): Money {
  const decimals = decimalsOf(code) ?? 0;
  const currency = decimalsOf(code) === undefined ? `minor units of ${code}` : code;
  return (amount) => {
    if (typeof amount !== 'bigint' && !Number.isSafeInteger(amount)) return show(amount);
    return `${toDecimal(amount as number | bigint, decimals)} ${currency}`;
  };
}
