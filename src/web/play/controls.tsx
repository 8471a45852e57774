import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { Icon } from '../common/icon';
import { ChipRack } from './chip-rack';
import { type Control, CONTROLS, labelOf, offer } from './offer';
import { describeObstacle, describeStake } from './sentences';
import { obstacle, pressSpot } from './state/bets';
import { askForBalance } from './state/connection';
import { earlyDecision, nextHand } from './state/early-decision';
import { controlsPhase } from './state/moves';
import { showNotice } from './state/notice';
import { isBusy } from './state/requests';
import { table, words } from './state/session';
import { isBounce, isRepeat, noteIdleTap, notePress, restartTapGuard } from './state/tap-guard';
import { view } from './state/view';

function pressControl(
  { id, isReady, isTool, obstacle, problem, press }: Control,
  event: UIEvent,
): void {
  if (problem) showNotice(problem);
  if (obstacle) showNotice(describeObstacle(obstacle), obstacle.reason);
  if (obstacle?.reason === 'insufficient_funds') askForBalance();
  // These buttons move on to the next hand or round, so repeated clicks are intended.
  const goesOn = id === 'stand' || id === 'decline' || id.startsWith('rebet');
  const isDeliberate = !isBounce(event) && (goesOn || !isRepeat(event));
  if (isReady && isTool) press();
  else if (isReady && isDeliberate) {
    notePress(id, event);
    press();
  } else noteIdleTap(id, event);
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
  return (
    <button
      type="button"
      class={isTool ? 'control tool' : 'control'}
      data-control={id}
      title={`${label} (${shortcut})`}
      aria-keyshortcuts={shortcut}
      aria-disabled={!isReady}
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
  useLayoutEffect(restartTapGuard, [phase, myTurn?.step]);
  useEffect(() => {
    addEventListener('keydown', onShortcut);
    return () => removeEventListener('keydown', onShortcut);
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
