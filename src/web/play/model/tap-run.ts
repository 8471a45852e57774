/** A pause of this length ends a run of taps. */
export const PAUSE_MS = 1800;
/** A finger that taps one place strays this far. */
const STRAY_PX = 30;

type Box = Record<'left' | 'top' | 'right' | 'bottom', number>;

export interface Tap {
  x: number;
  y: number;
  time: number;
  /** Null if the tap lands on anything but a control. */
  control: { id: string; box: Box } | null;
}

/** Taps at one place with no pause between them. */
export interface TapRun {
  /** The control under the first tap. It is the only control that the player is known to have seen. */
  controlId: string | null;
  last: Tap;
  hasPressed: boolean;
}

export const isInside = ({ x, y }: Tap, { left, top, right, bottom }: Box): boolean =>
  x >= left && x <= right && y >= top && y <= bottom;

function continues(last: Tap, { x, y, time, control }: Tap): boolean {
  if (time - last.time >= PAUSE_MS) return false;
  return (
    Math.hypot(x - last.x, y - last.y) < STRAY_PX || (!!control && isInside(last, control.box))
  );
}

export const addTap = (run: TapRun | null, tap: Tap): TapRun =>
  run && continues(run.last, tap)
    ? { ...run, last: tap }
    : { controlId: tap.control?.id ?? null, last: tap, hasPressed: false };

/** A run may press only the control on which it began. It stakes only once, because the next stake is for another hand. Rebet means the same in each round. */
export const mayPress = (run: TapRun, id: string, isStake: boolean): boolean =>
  run.controlId === id && !(isStake && run.hasPressed && id !== 'rebet');
