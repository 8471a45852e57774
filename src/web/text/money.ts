export interface Money {
  /** `€1,250.00` */
  full(amount: number): string;
  /** `€1,250`, with decimals only where there are any. */
  short(amount: number): string;
  /** `+€12.50` */
  signed(amount: number): string;
  /** `1,250`, where the felt has no room for a currency. */
  bare(amount: number): string;
  /** `1.25K`, for the face of a chip. */
  compact(amount: number): string;
}

/** Amounts are in minor units. `decimals` comes from the server, and may differ from Intl's. */
export function moneyIn(locale: string, currency: string, decimals: number): Money {
  const format = (options: Intl.NumberFormatOptions) => {
    const formatter = new Intl.NumberFormat(locale, options);
    return (amount: number) => formatter.format(amount / 10 ** decimals);
  };
  const exact = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  // Intl takes only three letters, and an operator's own code may be longer.
  const priced = /^[A-Z]{3}$/.test(currency)
    ? ({ ...exact, style: 'currency', currency } as const)
    : exact;
  const withCode = (options: Intl.NumberFormatOptions) => {
    const text = format({ ...priced, ...options });
    return priced === exact ? (amount: number) => `${text(amount)}\u00a0${currency}` : text;
  };
  return {
    full: withCode({}),
    short: withCode({ trailingZeroDisplay: 'stripIfInteger' }),
    signed: withCode({ signDisplay: 'exceptZero' }),
    bare: format({ ...exact, trailingZeroDisplay: 'stripIfInteger' }),
    compact: format({ notation: 'compact', maximumSignificantDigits: 4 }),
  };
}
