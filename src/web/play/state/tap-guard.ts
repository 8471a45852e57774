import { signal } from '@preact/signals';

/** Two presses this close together are one double click. */
const BOUNCE_MS = 350;
/** A new button waits this long. A pause of this length also ends a run of taps. */
const STILL_MS = 600;
/** A finger that taps one place strays this far. */
const STRAY_PX = 30;

/** A click or a key press. */
type Tap = Pick<UIEvent, 'timeStamp' | 'detail'> &
  Partial<Pick<MouseEvent, 'clientX' | 'clientY'> & Pick<KeyboardEvent, 'key'>>;

export const isTapGuardOn = signal(false);
let timer: ReturnType<typeof setTimeout> | undefined;

/** The last press that worked, and the latest tap that has followed it in the same place, if the run goes on. */
let run: { controlId: string; pressedAt: number; tap: Tap | null } | null = null;

export function restartTapGuard(): void {
  isTapGuardOn.value = true;
  clearTimeout(timer);
  timer = setTimeout(() => (isTapGuardOn.value = false), STILL_MS);
}

function continuesRun({ timeStamp, detail, key, clientX = 0, clientY = 0 }: Tap): boolean {
  if (!run?.tap || key !== run.tap.key) return false;
  // The player's system may allow a slower double click, and `detail` then counts it.
  if (detail < 2 && timeStamp - run.tap.timeStamp >= STILL_MS) return false;
  return Math.hypot(clientX - (run.tap.clientX ?? 0), clientY - (run.tap.clientY ?? 0)) < STRAY_PX;
}

/** Whether the tap comes too soon after a press to be a new one. */
export const isBounce = ({ timeStamp }: Tap): boolean =>
  run !== null && timeStamp - run.pressedAt < BOUNCE_MS;

/** Whether the tap repeats a press that worked, as the second half of a double click does. */
export const isRepeat = (tap: Tap): boolean =>
  continuesRun(tap) && (tap.detail > 1 || isBounce(tap));

export function notePress(controlId: string, tap: Tap): void {
  run = { controlId, pressedAt: tap.timeStamp, tap };
}

/**
 * A player who goes on tapping where another button was has not seen the new one, so the guard is
 * extended. A player who has aimed at this button only waits for the guard to end.
 */
export function noteIdleTap(controlId: string, tap: Tap): void {
  if (!run) return;
  const isBlind = run.controlId !== controlId && continuesRun(tap);
  run.tap = isBlind || run.controlId === controlId ? tap : null;
  if (isBlind && isTapGuardOn.value) restartTapGuard();
}
