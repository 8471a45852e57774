import { signal } from '@preact/signals';
import type { Turn } from '#client';
import type { RoundEvent } from '../../api/types';
import { describeEvent, nameOfTotal } from '../../text/describe';
import { type NamedTotal, totalAfter } from '../model/totals';
import { money, words } from './session';

const KEPT = 40;
let count = 0;

/** What a screen reader is told as it happens. */
export const announcements = signal<{ key: number; sentence: string }[]>([]);

export function announce(sentence: string): void {
  announcements.value = [...announcements.value.slice(1 - KEPT), { key: count++, sentence }];
}

function announceTotal({ seat, hand, total, soft }: NamedTotal): void {
  const text = words.value;
  const place = seat === undefined ? text.dealer : text.seat({ seat });
  const who = hand === undefined ? place : `${place}, ${text.hand({ hand: hand + 1 })}`;
  announce(`${who}: ${nameOfTotal(text, { total, soft })} ${total}`);
}

/** Announces the last of these events. Each card after a hand's first is followed by the new total. */
export function announceLastOf(events: readonly RoundEvent[]): void {
  const event = events.at(-1) as RoundEvent;
  announce(describeEvent(words.value, money.value, event));
  const total = event.card ? totalAfter(events, event) : null;
  if (total && total.cardCount > 1) announceTotal(total);
}

/** Gives the two totals that the decision depends on. */
export function announceTurn(events: readonly RoundEvent[], turn: Turn): void {
  announceTotal(totalAfter(events, turn));
  announceTotal(totalAfter(events, {}));
}
