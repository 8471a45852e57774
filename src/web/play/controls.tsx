import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Icon } from '../common/icon';
import { ChipRack } from './chip-rack';
import { isInside, mayPress, type TapRun } from './model/tap-run';
import { type Control, CONTROLS, labelOf, offer } from './offer';
import { describeObstacle, describeStake } from './sentences';
import { obstacle, pressSpot } from './state/bets';
import { askForBalance } from './state/connection';
import { earlyDecision, nextHand } from './state/early-decision';
import { controlsPhase } from './state/moves';
import { showNotice } from './state/notice';
import { isBusy } from './state/requests';
import { table, words } from './state/session';
import {
  isBounce,
  isRepeat,
  isTapping,
  notePress,
  noteTap,
  restartTapGuard,
  runOf,
  tapRun,
} from './state/tap-guard';
import { view } from './state/view';

function ignores({ id, isGuarded, cost = 0, freeValue = 0 }: Control, run: TapRun | null): boolean {
  const isStake = cost + freeValue > 0;
  return !!run && (isStake || !!isGuarded) && !mayPress(run, id, isStake);
}

function pressControl(control: Control, event: UIEvent): void {
  const { id, isReady, isTool, obstacle, problem, press } = control;
  if (ignores(control, runOf(event))) return;
  if (problem) showNotice(problem);
  if (obstacle) showNotice(describeObstacle(obstacle), obstacle.reason);
  if (obstacle?.reason === 'insufficient_funds') askForBalance();
  // These buttons move on to the next hand or round, so repeated clicks are intended.
  const goesOn = id === 'stand' || id === 'decline' || id === 'rebet';
  const isDeliberate = !isBounce(event) && (goesOn || !isRepeat(event));
  if (isReady && isTool) press();
  else if (isReady && isDeliberate) {
    notePress(event);
    press();
  }
}

/** The chips appear where New bet was, and the second half of a double click must not choose one. */
function dropRepeatOnChip(event: MouseEvent): void {
  if (event.target instanceof HTMLInputElement && isRepeat(event)) event.preventDefault();
}

function onShortcut(event: KeyboardEvent): void {
  const { key, repeat, ctrlKey, metaKey, altKey } = event;
  if (repeat || ctrlKey || metaKey || altKey || document.querySelector('dialog[open]')) return;
  const control = offer.value.find(
    (each) => each && CONTROLS[each.id].shortcut === key.toUpperCase(),
  );
  if (control) pressControl(control, event);
  const [seat, { phase, felt }] = [Number(key), view.value];
  const isFree =
    seat >= 1 && seat <= table.value.seats && !felt.seats.some((taken) => taken.seat === seat);
  if (isFree && phase === 'betting' && !isBusy.value) pressSpot(seat);
}

function ControlButton({ control }: { control: Control }) {
  const { id, cost = 0, freeValue = 0, isReady, isTool, isChosen } = control;
  const { icon, shortcut } = CONTROLS[id];
  const label = labelOf(id);
  const button = useRef<HTMLButtonElement>(null);
  // A button that ignores the taps on it looks disabled, so that the player knows to stop.
  const [isIgnoring, setIgnoring] = useState(false);
  const run = isTapping.value ? tapRun.value : null;
  useLayoutEffect(() => {
    const box = run && ignores(control, run) && button.current?.getBoundingClientRect();
    setIgnoring(!!box && isInside(run.last, box));
  }, [control, run]);
  return (
    <button
      ref={button}
      type="button"
      class={isTool ? 'control tool' : 'control'}
      data-control={id}
      title={`${label} (${shortcut})`}
      aria-keyshortcuts={shortcut}
      aria-disabled={!isReady || isIgnoring}
      aria-pressed={isChosen}
      onClick={(event) => pressControl(control, event)}
      onKeyDown={(event) => event.repeat && event.key === 'Enter' && event.preventDefault()}
    >
      <span class="disc">
        <Icon name={icon} />
      </span>
      <span>{label}</span>{' '}
      {cost + freeValue > 0 && <small>{describeStake(cost, freeValue, 'short')}</small>}
      {isChosen !== undefined && (
        <small>
          {words.value.inAdvance({ seat: (earlyDecision.value ?? nextHand.value)?.seat ?? 0 })}
        </small>
      )}
    </button>
  );
}

export function Controls() {
  const [phase, { myTurn }] = [controlsPhase.value, view.value];
  const group = useRef<HTMLDivElement>(null);
  const hadFocus = useRef(false);
  const hasDeal = offer.value.some((control) => control?.id === 'deal');
  useLayoutEffect(restartTapGuard, [phase, myTurn?.step, hasDeal]);
  useEffect(() => {
    addEventListener('keydown', onShortcut);
    document.addEventListener('pointerdown', noteTap, true);
    return () => {
      removeEventListener('keydown', onShortcut);
      document.removeEventListener('pointerdown', noteTap, true);
    };
  }, []);
  // When the focused button disappears, move the focus to one of the new buttons.
  useLayoutEffect(() => {
    if (!hadFocus.current || document.activeElement !== document.body || !document.hasFocus())
      return;
    group.current
      ?.querySelector<HTMLElement>('input:checked, [aria-disabled=false]')
      ?.focus({ preventScroll: true });
  });
  return (
    <div
      ref={group}
      class="controls"
      data-phase={phase}
      role="group"
      aria-label={words.value.controls}
      onClick={dropRepeatOnChip}
      onFocusIn={() => (hadFocus.current = true)}
    >
      {phase === 'betting' && <ChipRack />}
      {phase === 'watching' && obstacle.value?.reason === 'round_in_progress' && (
        <p class="muted">{words.value.joinNext}</p>
      )}
      {offer.value.map((control, place) =>
        control ? (
          <ControlButton key={control.id} control={control} />
        ) : (
          <span key={place} class="control" />
        ),
      )}
    </div>
  );
}
