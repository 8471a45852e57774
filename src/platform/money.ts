import { code as isoCurrency } from 'currency-codes';

export const PLAY_MONEY = 'FUN';
export const MAX_AMOUNT = 10 ** 12;
export const MAX_BALANCE = 10 ** 15;

/** How many of an amount's digits follow the decimal mark. Undefined for an unknown currency. */
export const decimalsOf = (currency: string): number | undefined =>
  currency === PLAY_MONEY ? 2 : isoCurrency(currency)?.digits;
