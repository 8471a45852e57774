import { signal } from '@preact/signals';
import type { RoundEvent } from '../../api/types';
import { describeEvent } from '../../text/describe';
import { money, words } from './session';

const KEPT = 20;
let count = 0;

/** What a screen reader is told as it happens. */
export const announcements = signal<{ key: number; sentence: string }[]>([]);

export function announce(sentence: string): void {
  announcements.value = [...announcements.value.slice(1 - KEPT), { key: count++, sentence }];
}

export const announceEvent = (event: RoundEvent): void =>
  announce(describeEvent(words.value, money.value, event));
