import { signal } from '@preact/signals';

/** Two presses this close together are one double click. */
const BOUNCE_MS = 350;
/** A new button is enabled only after the player has not tapped for this long. */
const STILL_MS = 600;

export const isTapGuardOn = signal(false);
let timer: ReturnType<typeof setTimeout> | undefined;
let pressedAt = -Infinity;

export function restartTapGuard(): void {
  isTapGuardOn.value = true;
  clearTimeout(timer);
  timer = setTimeout(() => (isTapGuardOn.value = false), STILL_MS);
}

/** Records a press, and returns false if it is the second half of a double click. */
export function isDeliberate(at: number): boolean {
  if (at - pressedAt < BOUNCE_MS) return false;
  pressedAt = at;
  return true;
}
