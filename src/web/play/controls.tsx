import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Action } from '../api/types';
import { Icon, type IconName } from '../common/icon';
import { ChipRack } from './chip-rack';
import { lastBets, pendingBets } from './state/bets';
import { act, bet, isBusy, newBet, rebet } from './state/moves';
import { myTurn, phase, round } from './state/round';
import { money, table, words } from './state/session';

interface Control {
  id: string;
  icon: IconName;
  label: string;
  cost?: number;
  enabled: boolean;
  press: () => unknown;
}

const ICONS: Record<Action, IconName> = {
  hit: 'hit',
  stand: 'stand',
  double: 'double',
  split: 'split',
  surrender: 'surrender',
  insure: 'shield',
  even_money: 'equal',
  decline: 'close',
};

/** The hand's buttons keep their places, so that none moves under a finger. The server's options enable them. */
function decisions(): Control[] {
  const { maxHands, surrender } = table.value.rules;
  const options = myTurn.value?.options ?? [];
  const usual = ['hit', 'stand', 'double', maxHands > 1 && 'split', surrender && 'surrender'];
  const isInsurance = myTurn.value !== null && round.value?.status === 'insurance';
  return (Object.keys(ICONS) as Action[]).flatMap((action) => {
    const option = options.find((offered) => offered.action === action);
    if (!option && (isInsurance || !usual.includes(action))) return [];
    const label = words.value.actions[action];
    return {
      id: action,
      icon: ICONS[action],
      label,
      cost: option?.cost,
      enabled: option !== undefined,
      press: () => act(action),
    };
  });
}

function controls(): Control[] {
  const said = words.value;
  const again: Control = {
    id: 'rebet',
    icon: 'again',
    label: said.rebet,
    enabled: lastBets.value.length > 0,
    press: rebet,
  };
  switch (phase.value) {
    case 'betting': {
      const label = table.value.mode === 'shared' ? said.placeBet : said.deal;
      const hasChips = pendingBets.value.length > 0;
      return [
        ...(again.enabled ? [{ ...again, enabled: !hasChips }] : []),
        { id: 'deal', icon: 'cards', label, enabled: hasChips, press: () => bet() },
      ];
    }
    case 'over':
      return [
        again,
        { id: 'new-bet', icon: 'chip', label: said.newBet, enabled: true, press: newBet },
      ];
    case 'playing':
      return decisions();
    case 'watching':
      return [];
  }
}

function ControlButton({ id, icon, label, cost, enabled, press }: Control) {
  const isReady = enabled && !isBusy.value;
  return (
    <button
      type="button"
      class="control"
      data-control={id}
      aria-disabled={!isReady}
      // The second click of a double click, or a key held down, may already meet the next decision.
      onClick={({ detail }) => isReady && detail < 2 && press()}
      onKeyDown={(event) => event.repeat && event.key === 'Enter' && event.preventDefault()}
    >
      <span class="disc">
        <Icon name={icon} />
      </span>
      <span>{label}</span> {cost ? <small>{money.value.short(cost)}</small> : null}
    </button>
  );
}

export function Controls() {
  const group = useRef<HTMLDivElement>(null);
  const hadFocus = useRef(false);
  // When the focused button goes, the keyboard carries on from the new ones.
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
      role="group"
      aria-label={words.value.controls}
      onFocusIn={() => (hadFocus.current = true)}
    >
      {phase.value === 'betting' && <ChipRack />}
      {controls().map((control) => (
        <ControlButton key={control.id} {...control} />
      ))}
    </div>
  );
}
