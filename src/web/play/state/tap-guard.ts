import { signal } from '@preact/signals';
import { addTap, PAUSE_MS, type TapRun } from '../model/tap-run';

/** Two presses this close together are one double click. */
const BOUNCE_MS = 350;
/** A button that has just appeared ignores presses for this long. */
const NEW_BUTTON_MS = 600;

/** A signal that is true from each call of `restart` until the time has passed. */
function countdown(ms: number) {
  const isOn = signal(false);
  let timer: ReturnType<typeof setTimeout> | undefined;
  function restart(): void {
    isOn.value = true;
    clearTimeout(timer);
    timer = setTimeout(() => (isOn.value = false), ms);
  }
  return [isOn, restart] as const;
}

export const [isTapGuardOn, restartTapGuard] = countdown(NEW_BUTTON_MS);
const [isTapping, restartTapping] = countdown(PAUSE_MS);
export { isTapping };

/** The run of the latest tap. */
export const tapRun = signal<TapRun | null>(null);
let pressedAt = -Infinity;

/** This takes `pointerdown`, because a browser sends no click if the button under the finger is replaced. */
export function noteTap({ target, clientX: x, clientY: y, timeStamp: time }: PointerEvent): void {
  const button = (target as Element).closest<HTMLElement>('[data-control]');
  const control = button && {
    id: button.dataset.control ?? '',
    box: button.getBoundingClientRect(),
  };
  tapRun.value = addTap(tapRun.value, { x, y, time, control });
  restartTapping();
}

/** A key press belongs to no run of taps, because a key cannot hit the wrong button. */
export const runOf = ({ detail }: UIEvent): TapRun | null => (detail > 0 ? tapRun.value : null);

/** Whether the event comes too soon after a press to be a new press. */
export const isBounce = ({ timeStamp }: UIEvent): boolean => timeStamp - pressedAt < BOUNCE_MS;

/** Whether the click repeats a press that worked, as the second half of a double click does. */
export const isRepeat = (event: UIEvent): boolean =>
  !!runOf(event)?.hasPressed && (event.detail > 1 || isBounce(event));

export function notePress(event: UIEvent): void {
  const run = runOf(event);
  pressedAt = event.timeStamp;
  if (run) tapRun.value = { ...run, hasPressed: true };
}
