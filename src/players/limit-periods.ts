import {
  type CalendarUnit,
  holds,
  secondsAfter,
  type Span,
  spanAround,
  type Time,
} from '../infra/common';
import type { HeldPeriod, Player } from './player.entity';

export type Limited = Pick<Player, 'limits' | 'timeZone' | 'heldPeriods'>;

const DAYS = { day: 1, week: 7, month: 30 };

export const periodAt = (player: Limited, period: CalendarUnit, now: Time): Span =>
  player.heldPeriods.find((held) => held.period === period && holds(held, now)) ??
  spanAround(now, period, player.timeZone);

/**
 * A change of zone neither brings a reset forward nor adds one. Each limit's period runs to its
 * promised end, and the next runs from there to the new zone's boundary that is nearest a full
 * period later: a day from Rome to Athens has 23 hours.
 */
export function periodsHeldOnMove(player: Limited, timeZone: string, now: Time): HeldPeriod[] {
  if (timeZone === player.timeZone) return player.heldPeriods;
  return [...new Set(player.limits.map(({ period }) => period))].flatMap((period) => {
    const { from, to } = periodAt(player, period, now);
    const midwayAfterNext = secondsAfter(to, 1.5 * DAYS[period] * 86_400);
    return [
      { period, from, to },
      { period, from: to, to: spanAround(midwayAfterNext, period, timeZone).from },
    ];
  });
}
