import { effect, signal } from '@preact/signals';
import { type Money, moneyIn } from '../text/money';
import { api, OPERATOR_HEADER, read, user } from './access';

const RETRY_MS = 3000;

const decimals = new Map<string, Promise<number>>();
const formats = signal<ReadonlyMap<string, Money>>(new Map());

const nameOf = (currency: string, operatorId = '') => `${operatorId} ${currency}`;

// Signing out clears the cache, because the next operator may define a currency differently.
effect(() => {
  if (user.value) return;
  decimals.clear();
  formats.value = new Map();
});

/**
 * The decimals come from the server, because the browser's own list may differ.
 * Only the partner's report names an operator. Two operators may give one code different decimals.
 */
export function decimalsOf(currency: string, operatorId?: string): Promise<number> {
  const name = nameOf(currency, operatorId);
  const known = decimals.get(name);
  if (known) return known;
  const options = { params: { path: { currency } }, headers: { [OPERATOR_HEADER]: operatorId } };
  const asked = read(api.GET('/currencies/{currency}', options)).then((found) => {
    formats.value = new Map(formats.peek()).set(name, moneyIn('en', currency, found.decimals));
    return found.decimals;
  });
  asked.catch(() => setTimeout(() => decimals.delete(name), RETRY_MS));
  decimals.set(name, asked);
  return asked;
}

/** Until the decimals have loaded, amounts are shown in minor units. */
export function moneyOf(currency: string, operatorId?: string): Money {
  const known = formats.value.get(nameOf(currency, operatorId));
  if (known) return known;
  void decimalsOf(currency, operatorId).catch(() => undefined);
  const text = (amount: number) => `${amount} minor units of ${currency}`;
  return { full: text, short: text, signed: text, bare: () => '…', compact: () => '…' };
}

/**
 * Parses the digits, because a float would turn 0.29 into 28 cents.
 * A comma is refused, because it can mark decimals or thousands.
 */
export function parseAmount(label: string, text: string, places: number): number {
  const [, whole, fraction = ''] = /^(\d+)(?:\.(\d+))?$/.exec(text) ?? [];
  if (whole && fraction.length <= places) return Number(whole + fraction.padEnd(places, '0'));
  throw new Error(
    `${label} must be a number with no commas, and at most ${places} decimals after a point.`,
  );
}
