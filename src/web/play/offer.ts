import { computed } from '@preact/signals';
import { costOf } from '../../game/engine';
import type { Action } from '../api/types';
import type { IconName } from '../common/icon';
import { mayBeTried, type Obstacle, obstacleToStake } from './model/obstacles';
import { isAnswer } from './model/view';
import {
  canUndo,
  clearChips,
  doubleChips,
  mismatch,
  obstacle,
  pending,
  totalOf,
  undo,
} from './state/bets';
import { isSeedValid } from './state/fairness';
import { act, answerAll, bet, newBet, rebet } from './state/moves';
import { isBusy, mayOvertake } from './state/requests';
import { now, table, words } from './state/session';
import { isSettling } from './state/tap-guard';
import { view } from './state/view';

export interface Control {
  id: string;
  icon: IconName;
  label: string;
  shortcut: string;
  cost?: number;
  isReady: boolean;
  /** Why it cannot be pressed, to be told if it is. */
  obstacle?: Obstacle | null;
  /** It only moves chips that are not yet bet, so it may be pressed in quick succession. */
  isTool?: boolean;
  press: () => unknown;
}

/** Each control's icon and key. */
export const CONTROLS = {
  hit: ['hit', 'H'],
  stand: ['stand', 'S'],
  double: ['double', 'D'],
  split: ['split', 'P'],
  surrender: ['surrender', 'U'],
  insure: ['shield', 'I'],
  even_money: ['equal', 'E'],
  decline: ['close', 'N'],
  insure_all: ['shield', 'A'],
  decline_all: ['close', 'O'],
  undo: ['undo', 'Z'],
  clear: ['close', 'C'],
  double_chips: ['double', 'X'],
  rebet: ['again', 'R'],
  deal: ['cards', 'B'],
  new_bet: ['chip', 'N'],
} satisfies Record<string, [IconName, string]>;

export type ControlId = keyof typeof CONTROLS;

export const labelOf = (id: ControlId): string =>
  id === 'deal' && table.value.mode === 'shared'
    ? words.value.placeBet
    : { ...words.value.actions, ...words.value.buttons }[id];

function control(
  id: ControlId,
  isReady: boolean,
  press: Control['press'],
  more?: Partial<Control>,
): Control {
  const [icon, shortcut] = CONTROLS[id];
  return { id, icon, shortcut, label: labelOf(id), isReady, press, ...more };
}

/** The server's options enable it, and the player's funds and limits may still stand in its way. */
function decision(action: Action, id: ControlId = action, costOfAll?: number): Control {
  const { myTurn, events } = view.value;
  const option = myTurn?.options.find((offered) => offered.action === action);
  const cost = costOfAll ?? option?.cost;
  const obstacle = cost ? obstacleToStake(view.value, cost, now.value) : null;
  const isFree = cost ? !isBusy.value : !isBusy.value || mayOvertake.value;
  // Hit and Stand come where the answers about insurance were.
  const isNew = !!cost || id !== action || (isAnswer(events.at(-1)) && action !== 'decline');
  const isReady = !!option && !obstacle && isFree && !(isNew && isSettling.value);
  return control(id, isReady, () => (id === action ? act(action) : answerAll(action)), {
    cost,
    obstacle,
  });
}

function handActions(): Action[] {
  const { maxHands, surrender } = table.value.rules;
  const actions: (Action | false)[] = [
    'hit',
    'stand',
    'double',
    maxHands > 1 && 'split',
    surrender && 'surrender',
  ];
  return actions.filter((action) => action !== false);
}

function insuranceAnswers(): (Control | null)[] {
  const { myTurn, felt, mySeats } = view.value;
  const has = (wanted: Action) => myTurn?.options.some(({ action }) => action === wanted);
  const asked = felt.seats.filter(
    ({ seat }) => mySeats.includes(seat) && seat >= (myTurn?.seat ?? 0),
  );
  const forAll = asked.length > 1 && table.value.rules.insurance;
  const costOfAll = asked.reduce((all, seat) => all + costOf('insure', seat.bet), 0);
  return [
    forAll ? decision('decline', 'decline_all') : null,
    decision('decline'),
    has('insure') ? decision('insure') : null,
    has('even_money')
      ? decision('even_money')
      : forAll
        ? decision('insure', 'insure_all', costOfAll)
        : null,
  ];
}

const mayBet = () =>
  !isBusy.value &&
  isSeedValid.value &&
  !mismatch.value &&
  (!obstacle.value || mayBeTried(obstacle.value));

function again(): Control {
  const { lastBets } = view.value;
  const isReady =
    lastBets.length > 0 && pending.value.length === 0 && mayBet() && !isSettling.value;
  return control('rebet', isReady, rebet, {
    cost: totalOf(lastBets),
    obstacle: obstacle.value?.reason === 'insufficient_funds' ? obstacle.value : null,
  });
}

function whileBetting(): Control[] {
  const hasChips = pending.value.length > 0 && !isBusy.value;
  const isTool = true;
  return [
    control('undo', canUndo.value && !isBusy.value, undo, { isTool }),
    control('clear', hasChips, clearChips, { isTool }),
    control('double_chips', hasChips, doubleChips, { isTool }),
    ...(view.value.lastBets.length > 0 ? [again()] : []),
    control('deal', hasChips && mayBet(), bet, { cost: totalOf(pending.value) }),
  ];
}

/** In the same places whatever the moment, so that nothing that stakes comes where Stand or No thanks was. */
function inPlaces(controls: (Control | null)[]): (Control | null)[] {
  const places = Math.max(4, handActions().length);
  return Array.from({ length: places }, (_, place) => controls[place] ?? null);
}

/** What the player may press. Null keeps a place empty. */
export const offer = computed((): (Control | null)[] => {
  const { phase, myTurn, round } = view.value;
  switch (phase) {
    case 'betting':
      return whileBetting();
    case 'over':
      return inPlaces([null, control('new_bet', !isSettling.value, newBet), again()]);
    case 'playing':
      return inPlaces(
        myTurn && round?.status === 'insurance'
          ? insuranceAnswers()
          : handActions().map((action) => decision(action)),
      );
    case 'watching':
      return [];
  }
});
