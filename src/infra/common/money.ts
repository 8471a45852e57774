import { code as isoCurrency } from 'currency-codes';

export const PLAY_MONEY = 'FUN';
export const MAX_AMOUNT = 10 ** 12;
export const MAX_BALANCE = 10 ** 15;

/** ISO 4217's codes for testing and for "no currency". */
const NO_CURRENCY = ['XTS', 'XXX'];

export const isPlayMoney = (currency: string): boolean =>
  currency === PLAY_MONEY || NO_CURRENCY.includes(currency);

/**
 * The library has ISO 4217 as of June 2024. These are the codes added since, and those withdrawn
 * since, which stay because money is stored in them.
 */
const DECIMALS: Record<string, number | undefined> = {
  [PLAY_MONEY]: 2,
  XAD: 2,
  XCG: 2,
  ANG: 2,
  BGN: 2,
  CUC: 2,
};

/** How many of an amount's digits follow the decimal mark. Undefined for an unknown currency. */
export const decimalsOf = (currency: string): number | undefined =>
  DECIMALS[currency] ?? isoCurrency(currency)?.digits;
