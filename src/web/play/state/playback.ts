import { computed, effect, signal, untracked } from '@preact/signals';
import { isMine } from '#client';
import { playEffectOf, playWin } from '../audio/effects';
import { celebrationOf } from '../model/celebration';
import { isWon } from '../model/felt-state';
import { nextBeatAt } from '../model/pace';
import { describeResult } from '../sentences';
import { announceLastOf } from './announcements';
import { showNotice } from './notice';
import { markSeen } from './seen';
import { serverTime } from './session';
import { beatMs } from './settings';
import { feltState, stepFelt, view } from './view';

const isHidden = signal(document.hidden);
let lastBeatAt = 0;

document.addEventListener('visibilitychange', () => {
  lastBeatAt = serverTime();
  isHidden.value = document.hidden;
});

const isOwnResult = computed(() => {
  const { phase, round } = view.value;
  return phase === 'over' && round !== null && isMine(round);
});

/** Only a result that the player has just watched is celebrated. */
export const celebration = computed(() => {
  const { phase, round, isLaidOut, session } = view.value;
  return phase === 'over' && round && !isLaidOut
    ? celebrationOf(round, session.table.paytable)
    : null;
});

function beat(): void {
  const [before, wasOwnResult] = [view.value.round, isOwnResult.value];
  lastBeatAt = serverTime();
  stepFelt('beat');
  // The next round replaces the result, so repeat it for a player who was not looking.
  if (wasOwnResult && before) showNotice(describeResult(before, { isPast: true }));
}

/** Browsers slow a hidden tab's timers, so a hidden tab skips ahead to the player's result. */
function scheduleBeat(): (() => void) | undefined {
  const dueAt = feltState.value && nextBeatAt(feltState.value, beatMs.value, lastBeatAt);
  if (dueAt === null || (isHidden.value && isOwnResult.value)) return undefined;
  let isWanted = true;
  const step = () => isWanted && beat();
  if (isHidden.value) queueMicrotask(step);
  else setTimeout(step, dueAt - serverTime());
  return () => (isWanted = false);
}

/** Plays a sound for each event that reaches the felt, and announces it to screen readers. */
function announceEvents(): void {
  let announced = { roundId: '', count: 0 };
  effect(() => {
    const { round, events, isLaidOut } = view.value;
    const fresh = isLaidOut
      ? []
      : events.slice(round?.id === announced.roundId ? announced.count : 0);
    announced = { roundId: round?.id ?? '', count: events.length };
    untracked(() => {
      for (const event of fresh) announceLastOf(events.slice(0, events.indexOf(event) + 1));
      const last = fresh.at(-1);
      if (last) playEffectOf(last);
      if (last?.type === 'round_settled' && round && isWon(round))
        playWin(celebration.value?.chips ?? 0);
    });
  });
}

/** Moves the felt on, a step at a time, and remembers each result that it has shown. */
export function startPlayback(): void {
  lastBeatAt = serverTime();
  effect(scheduleBeat);
  announceEvents();
  const finished = computed(() => view.value.lastFinished);
  effect(() => {
    const round = finished.value;
    if (round && !isHidden.value) markSeen(round.id);
  });
}
