import { type Money, moneyIn } from '../text/money';
import { operator } from './access';

const formats = new Map<string, Money>();

function decimalsOf(currency: string): number {
  const table = operator.value?.tables.find((other) => other.currency === currency);
  if (table) return table.currencyDecimals;
  if (!/^[A-Z]{3}$/.test(currency)) return 0;
  return (
    new Intl.NumberFormat('en', { style: 'currency', currency }).resolvedOptions()
      .maximumFractionDigits ?? 2
  );
}

export function moneyOf(currency: string): Money {
  const money = formats.get(currency) ?? moneyIn('en', currency, decimalsOf(currency));
  formats.set(currency, money);
  return money;
}

/** In UTC, as the evidence has it. */
export const moment = (time: string | null): string => time?.slice(0, 19).replace('T', ' ') ?? '–';
export const count = (value: number): string => value.toLocaleString('en');
export const percent = (value: number | null): string =>
  value === null ? '–' : `${value.toFixed(2)}%`;

/** `wrong_payouts` as `Wrong payouts`. */
export const titled = (name: string): string =>
  name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');

export const sentenceFor = (error: unknown): string =>
  error instanceof Error ? error.message : 'Something went wrong.';
