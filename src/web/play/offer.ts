import type { Action } from '#client';
import { computed } from '@preact/signals';
import { costOf } from '../../game/engine';
import type { Bet } from '../api/types';
import type { IconName } from '../common/icon';
import { freeValueOf } from './model/free-chips';
import { mayBeTried, type Obstacle, obstacleToStake } from './model/obstacles';
import { isInsuranceAnswer } from './model/peek';
import {
  betProblem,
  canUndo,
  chipsToDouble,
  clearChips,
  doubleBets,
  doubleChips,
  excessIn,
  obstacle,
  pending,
  sumCashStakes,
  undo,
} from './state/bets';
import { decideEarly, earlyDecision, followsEarlyDecision, nextHand } from './state/early-decision';
import { isSeedValid } from './state/fairness';
import { act, answerAll, bet, controlsPhase, newBet, rebet } from './state/moves';
import { isBusy, mayOvertake } from './state/requests';
import { now, table, words } from './state/session';
import { isTapGuardOn } from './state/tap-guard';
import { view } from './state/view';

export interface Control {
  id: ControlId;
  cost?: number;
  /** The value of the free chips that it bets, beside the cash in `cost`. */
  freeValue?: number;
  isReady: boolean;
  /** The control ignores a run of taps that began on something else. So does each control that stakes. */
  isGuarded?: boolean;
  /** Why the control is disabled. Pressing it shows this reason. */
  obstacle?: Obstacle | null;
  /** A tool only moves chips that are not bet yet, so it may be pressed repeatedly. */
  isTool?: boolean;
  /** Set while the control chooses a decision for a later turn. */
  isChosen?: boolean;
  /** Why the table would not take the control's bet. Pressing it shows this sentence. */
  problem?: string | null;
  press: () => unknown;
}

export const CONTROLS = {
  hit: { icon: 'hit', shortcut: 'H' },
  stand: { icon: 'stand', shortcut: 'S' },
  double: { icon: 'double', shortcut: 'D' },
  split: { icon: 'split', shortcut: 'P' },
  surrender: { icon: 'surrender', shortcut: 'U' },
  insure: { icon: 'shield', shortcut: 'I' },
  even_money: { icon: 'equal', shortcut: 'E' },
  decline: { icon: 'close', shortcut: 'N' },
  insure_all: { icon: 'shield', shortcut: 'A' },
  decline_all: { icon: 'close', shortcut: 'O' },
  undo: { icon: 'undo', shortcut: 'Z' },
  clear: { icon: 'close', shortcut: 'C' },
  double_chips: { icon: 'double', shortcut: 'X' },
  rebet: { icon: 'again', shortcut: 'R' },
  rebet_double: { icon: 'double', shortcut: 'T' },
  deal: { icon: 'cards', shortcut: 'B' },
  new_bet: { icon: 'chip', shortcut: 'N' },
} satisfies Record<string, { icon: IconName; shortcut: string }>;

export type ControlId = keyof typeof CONTROLS;

export const labelOf = (id: ControlId): string =>
  id === 'deal' && table.value.mode === 'shared'
    ? words.value.placeBet
    : { ...words.value.actions, ...words.value.buttons }[id];

/** The server must offer the action, and the player's balance and limits must allow its cost. */
function actionControl(action: Action, id: ControlId = action, costOfAll?: number): Control {
  const { myTurn, events } = view.value;
  const option = myTurn?.options.find((offered) => offered.action === action);
  const cost = costOfAll ?? option?.cost;
  const obstacle = cost ? obstacleToStake(view.value, cost, now.value) : null;
  const isFree = cost ? !isBusy.value : !isBusy.value || mayOvertake.value;
  // Hit and Stand replace the insurance buttons, so they need the tap guard too.
  const isNew =
    !!cost ||
    followsEarlyDecision.value ||
    id !== action ||
    (isInsuranceAnswer(events.at(-1)) && action !== 'decline');
  const isReady = !!option && !obstacle && isFree && !(isNew && isTapGuardOn.value);
  const press = () => (id === action ? act(action) : answerAll(action));
  return { id, isReady, isGuarded: isNew, press, cost, obstacle };
}

/** While another player decides, Hit and Stand are chosen for the player's next hand. */
function handControl(action: Action): Control {
  if (action !== 'hit' && action !== 'stand') return actionControl(action);
  const isChosen = earlyDecision.value?.action === action;
  if (!nextHand.value && !isChosen) return actionControl(action);
  const press = () => decideEarly(action);
  return { id: action, isChosen, isReady: !isTapGuardOn.value, isGuarded: true, press };
}

function listTableActions(): Action[] {
  const { maxHands, surrender } = table.value.rules;
  const actions: Action[] = ['hit', 'stand', 'double'];
  if (maxHands > 1) actions.push('split');
  if (surrender) actions.push('surrender');
  return actions;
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
    forAll ? actionControl('decline', 'decline_all') : null,
    actionControl('decline'),
    has('insure') ? actionControl('insure') : null,
    has('even_money')
      ? actionControl('even_money')
      : forAll
        ? actionControl('insure', 'insure_all', costOfAll)
        : null,
  ];
}

const mayBet = () =>
  !isBusy.value &&
  isSeedValid.value &&
  !betProblem.value &&
  (!obstacle.value || mayBeTried(obstacle.value));

const costsOf = (bets: readonly Bet[]) => ({
  cost: sumCashStakes(bets),
  freeValue: freeValueOf(bets),
});

function rebetControl(): Control {
  const { lastBets } = view.value;
  const isReady =
    lastBets.length > 0 && pending.value.length === 0 && mayBet() && !isTapGuardOn.value;
  const balanceTooLow = obstacle.value?.reason === 'insufficient_funds' ? obstacle.value : null;
  return {
    id: 'rebet',
    isReady,
    press: () => rebet(lastBets),
    ...costsOf(lastBets),
    obstacle: balanceTooLow,
  };
}

/** A free chip cannot be doubled, and cash is never staked in its place. */
function doubleRebetControl(): Control | null {
  const bets = doubleBets(view.value.lastBets);
  if (bets.length === 0 || freeValueOf(bets) > 0) return null;
  const [cost, problem] = [sumCashStakes(bets), excessIn(bets)];
  const obstacle = obstacleToStake(view.value, cost, now.value);
  const isReady = rebetControl().isReady && !problem && !obstacle;
  return { id: 'rebet_double', isReady, press: () => rebet(bets), cost, obstacle, problem };
}

function bettingControls(): Control[] {
  const hasChips = pending.value.length > 0 && !isBusy.value;
  // There is nothing to deal on an empty felt, and a phone has no room for a third button.
  const doubleRebet = pending.value.length === 0 ? doubleRebetControl() : null;

  return [
    { id: 'undo', isReady: canUndo.value && !isBusy.value, press: undo, isTool: true },
    { id: 'clear', isReady: hasChips, press: clearChips, isTool: true },
    {
      id: 'double_chips',
      isReady: !isBusy.value && sumCashStakes(chipsToDouble.value) > 0,
      press: doubleChips,
      isTool: true,
    },
    ...(view.value.lastBets.length > 0 ? [rebetControl()] : []),
    doubleRebet ?? {
      id: 'deal',
      isReady: hasChips && mayBet(),
      press: bet,
      ...costsOf(pending.value),
    },
  ];
}

/** Buttons keep fixed places, so that no stake appears where Stand or No thanks just was. */
function inPlaces(controls: (Control | null)[]): (Control | null)[] {
  const places = Math.max(4, listTableActions().length);
  return Array.from({ length: places }, (_, place) => controls[place] ?? null);
}

/** What the player may press. Null keeps a place empty. */
export const offer = computed((): (Control | null)[] => {
  const { myTurn, round } = view.value;
  switch (controlsPhase.value) {
    case 'betting':
      return bettingControls();
    case 'over':
      return inPlaces([
        null,
        { id: 'new_bet', isReady: !isTapGuardOn.value, isGuarded: true, press: newBet },
        rebetControl(),
        doubleRebetControl(),
      ]);
    case 'playing':
      return inPlaces(
        myTurn && round?.status === 'insurance'
          ? insuranceAnswers()
          : listTableActions().map(handControl),
      );
    case 'watching':
      return [];
  }
});
