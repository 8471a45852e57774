import { signal } from '@preact/signals';

/** Two presses this close together are one double click. */
const BOUNCE_MS = 350;
/** A button that has just come is not pressed until the player has been still for this long. */
const STILL_MS = 600;

export const isTapGuardOn = signal(false);
let timer: ReturnType<typeof setTimeout> | undefined;
let pressedAt = -Infinity;

export function restartTapGuard(): void {
  isTapGuardOn.value = true;
  clearTimeout(timer);
  timer = setTimeout(() => (isTapGuardOn.value = false), STILL_MS);
}

/** Notes a press, by the time of its event, and says whether it is more than the last one's echo. */
export function isDeliberate(at: number): boolean {
  if (at - pressedAt < BOUNCE_MS) return false;
  pressedAt = at;
  return true;
}
