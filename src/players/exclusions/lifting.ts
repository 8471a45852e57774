import { monthsAfter, Refusal, secondsAfter, type Time } from '../../infra/common';
import { toDto } from '../../infra/http';
import { ExclusionView } from './exclusion.dto';
import type { Exclusion } from './exclusion.entity';

const LEAST_MONTHS = 6;
const COOLING_SECONDS = 86_400;

const isInForce = ({ until }: Exclusion, now: Time) => until === null || now < until;

function liftableFrom(exclusion: Exclusion, now: Time): Time | null {
  const { kind, createdAt, until, liftedAt } = exclusion;
  if (liftedAt || !isInForce(exclusion, now)) return null;
  if (kind === 'operator') return createdAt;
  return until === null ? monthsAfter(createdAt, LEAST_MONTHS) : null;
}

/** Returns the exclusion after lifting, or null if it is already lifted or over. */
export function lifted(exclusion: Exclusion, now: Time): Exclusion | null {
  const { kind, until, liftedAt } = exclusion;
  if (liftedAt || !isInForce(exclusion, now)) return null;
  if (kind === 'operator') return { ...exclusion, liftedAt: now, until: now };
  const from = liftableFrom(exclusion, now);
  if (from === null)
    throw new Refusal('exclusion_binding', `This ${kind} runs to its end, at ${until}.`);
  if (now < from) {
    const detail = `A self-exclusion with no end lasts ${LEAST_MONTHS} months at least, so it can be lifted from ${from}.`;
    throw new Refusal('exclusion_binding', detail, { retryAt: from });
  }
  return { ...exclusion, liftedAt: now, until: secondsAfter(now, COOLING_SECONDS) };
}

export const viewOfExclusion = (exclusion: Exclusion, now: Time) =>
  toDto(ExclusionView, {
    ...exclusion,
    inForce: isInForce(exclusion, now),
    liftableFrom: liftableFrom(exclusion, now),
  });
