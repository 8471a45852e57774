import { isBet } from '../game/engine';
import type { RecordedEvent, Terms } from './record';

/** How long a turn must have been idle before an operator may finish its round. */
export const IDLE_SECONDS_TO_FINISH = 600;

/** An event that a timer caused. */
export interface Timeout {
  seq: number;
  /** Since the event before it, or for a deal since the first bet. */
  waitedSeconds: number;
  allowedSeconds: number;
}

const isDeal = (event: RecordedEvent, before?: RecordedEvent): boolean =>
  (event.type === 'card_dealt' || event.type === 'shoe_stacked') &&
  before !== undefined &&
  isBet(before);

/** Timed-out turns, and a shared deal with seats still free, that came before their time. */
export function earlyTimeoutsIn(events: readonly RecordedEvent[], terms: Terms): Timeout[] {
  const early: Timeout[] = [];
  const hasFreeSeat = events.filter(({ type }) => type === 'bet_placed').length < terms.seats;
  events.forEach((event, seq) => {
    const before = events[seq - 1];
    const closesBetting = terms.mode === 'shared' && hasFreeSeat && isDeal(event, before);
    if (!closesBetting && !(event.type === 'action_taken' && event.by === 'timeout')) return;
    const since = (closesBetting ? events[0] : before) ?? event;
    const waitedSeconds = (Date.parse(event.at) - Date.parse(since.at)) / 1000;
    const allowedSeconds = closesBetting ? terms.bettingSeconds : terms.turnSeconds;
    if (waitedSeconds < allowedSeconds) early.push({ seq, waitedSeconds, allowedSeconds });
  });
  return early;
}

/** A finish follows a long idle time and begins with a timeout or the deal. No player decides anything after it. */
export function couldFinishFrom(events: readonly RecordedEvent[], seq: number): boolean {
  const [before, first] = [events[seq - 1], events[seq]];
  if (
    !before ||
    !first ||
    Date.parse(first.at) - Date.parse(before.at) < IDLE_SECONDS_TO_FINISH * 1000
  )
    return false;
  const hasDecision = events
    .slice(seq)
    .some((event) => event.type === 'action_taken' && event.by === 'player');
  return (isDeal(first, before) || first.type === 'action_taken') && !hasDecision;
}
