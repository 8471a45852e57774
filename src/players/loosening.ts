import { secondsAfter, type Time } from '../infra/common';
import type { Limit, LimitKey } from './player.entity';

export const nameOfLimit = ({ kind, period, currency }: LimitKey): string =>
  `${kind} ${period} ${currency}`;

/** The limits after every loosening that is due by `now`. */
export const limitsAt = (limits: Limit[], now: Time): Limit[] =>
  limits.flatMap((limit) => {
    const { loosens, ...rest } = limit;
    if (!loosens || now < loosens.at) return limit;
    return loosens.amount === null ? [] : { ...rest, amount: loosens.amount };
  });

/** A tighter limit applies at once. A looser limit waits, and a repeated request does not restart the wait. */
export function limitsAfter(
  inForce: Limit[],
  { limits: asked = [], removeLimits = [] }: { limits?: Limit[]; removeLimits?: LimitKey[] },
  now: Time,
  delaySeconds: number | undefined,
): Limit[] {
  const limits = new Map(inForce.map((limit) => [nameOfLimit(limit), limit]));
  for (const wanted of [...asked, ...removeLimits.map((key) => ({ ...key, amount: null }))]) {
    const [name, { amount }] = [nameOfLimit(wanted), wanted];
    const limit = limits.get(name);
    if (limit && delaySeconds && (amount === null || amount > limit.amount)) {
      if (limit.loosens?.amount !== amount)
        limits.set(name, { ...limit, loosens: { amount, at: secondsAfter(now, delaySeconds) } });
    } else if (amount === null) limits.delete(name);
    else limits.set(name, { ...wanted, amount });
  }
  return [...limits.values()];
}
