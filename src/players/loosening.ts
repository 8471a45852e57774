import { secondsAfter, type Time } from '../platform/time';
import type { Limit } from './player.entity';

export const nameOfLimit = ({ kind, period, currency }: Limit): string =>
  `${kind} ${period} ${currency}`;

/** With each loosening that has fallen due. */
export const limitsAt = (limits: Limit[], now: Time): Limit[] =>
  limits.flatMap((limit) => {
    const { loosens, ...rest } = limit;
    if (!loosens || now < loosens.at) return limit;
    return loosens.amount === null ? [] : { ...rest, amount: loosens.amount };
  });

/** What tightens holds at once. What loosens waits, and asking for the same again does not restart its wait. */
export function limitsAfter(
  inForce: Limit[],
  asked: Limit[],
  now: Time,
  delaySeconds: number | undefined,
): Limit[] {
  if (!delaySeconds) return asked;
  const limits = new Map(asked.map((limit) => [nameOfLimit(limit), limit]));
  for (const limit of inForce) {
    const amount = limits.get(nameOfLimit(limit))?.amount ?? null;
    if (amount !== null && amount <= limit.amount) continue;
    const loosens =
      limit.loosens?.amount === amount
        ? limit.loosens
        : { amount, at: secondsAfter(now, delaySeconds) };
    limits.set(nameOfLimit(limit), { ...limit, loosens });
  }
  return [...limits.values()];
}
