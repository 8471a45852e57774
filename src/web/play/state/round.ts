import { computed, signal } from '@preact/signals';
import type { GameEvent } from '../../../engine/events';
import { feltAfter } from '../../../engine/felt';
import { viewOfFelt } from '../../../engine/felt-view';
import type { Round } from '../../api/types';
import { sleep } from '../../common/time';
import { playEffect, playEffectOf } from '../audio/effects';
import { announceEvent } from './announcements';
import { checkEndedRound } from './fairness';
import { Playback } from './playback';
import { keepReceipt } from './receipts';
import { balance, commitment, readSession } from './session';
import { beatMs } from './settings';

/** An operator's own wallet is credited shortly after the round ends. */
const CREDIT_MS = 2500;

export const playback = new Playback({
  beatMs: () => beatMs.value,
  onEvent(event) {
    playEffectOf(event);
    announceEvent(event);
  },
  onEnd: (ended) => void finish(ended).catch(() => undefined),
});

/** The newest round that the server has told of, which the felt may not have reached. */
export const latest = signal<Round | null>(null);

export const round = computed(() => playback.showing.value?.round ?? null);

export const shownEvents = computed(() => {
  const showing = playback.showing.value;
  return showing?.round.events.slice(0, showing.count) ?? [];
});

export const felt = computed(() => viewOfFelt(feltAfter(shownEvents.value as GameEvent[])));
export const mySeats = computed(
  () => round.value?.seats.filter(({ mine }) => mine).map(({ seat }) => seat) ?? [],
);
export const turn = computed(() => (playback.isStill.value ? (round.value?.turn ?? null) : null));
export const myTurn = computed(() =>
  turn.value && mySeats.value.includes(turn.value.seat) ? turn.value : null,
);

export const phase = computed(() => {
  if (!round.value) return 'betting';
  if (round.value.endedAt && playback.isStill.value) return 'over';
  if (mySeats.value.length > 0) return 'playing';
  return round.value.status === 'betting' ? 'betting' : 'watching';
});

export function receive(copy: Round, atOnce = false): void {
  keepReceipt(copy);
  if (!playback.receive(copy, atOnce)) return;
  latest.value = copy;
  const { serverSeedHash, nextServerSeedHash } = copy.fairness;
  commitment.value = copy.status === 'betting' ? serverSeedHash : nextServerSeedHash;
  // The payout is held back until the cards have shown it.
  const heldBack = playback.isStill.value && round.value?.id === copy.id ? 0 : copy.paid;
  if (copy.balance !== null) balance.value = Math.max(0, copy.balance - heldBack);
}

async function finish(ended: Round): Promise<void> {
  // Only watching must not count as activity.
  if (ended.staked === 0) return;
  if (ended.paid > ended.staked) playEffect('win');
  if (latest.value?.id === ended.id) balance.value = ended.balance ?? balance.value;
  checkEndedRound(ended);
  await readSession();
  if (ended.balance !== null) return;
  await sleep(CREDIT_MS);
  if (playback.isStill.value) await readSession();
}
