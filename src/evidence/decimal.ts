/** An amount in minor units, in the currency's own units. The point is moved among the digits, because a division would round a large sum. */
export function toDecimal(amount: number | bigint, decimals: number): string {
  const sign = amount < 0 ? '-' : '';
  const digits = String(amount)
    .slice(sign.length)
    .padStart(decimals + 1, '0');
  if (decimals === 0) return `${sign}${digits}`;
  return `${sign}${digits.slice(0, -decimals)}.${digits.slice(-decimals)}`;
}
