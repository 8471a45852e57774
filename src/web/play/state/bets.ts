import { computed, effect, signal, untracked } from '@preact/signals';
import { isMine } from '#client';
import { stakeOf } from '../../../game/engine';
import type { Bet, FreeChips } from '../../api/types';
import { wordFor } from '../../text/describe';
import { playEffect } from '../audio/effects';
import { areCovered, freeValueOf, keepCovered } from '../model/free-chips';
import { mayBeTried, obstacleToBet, obstacleToStake } from '../model/obstacles';
import { describeObstacle } from '../sentences';
import { announce } from './announcements';
import { askForBalance } from './connection';
import { notice, showNotice } from './notice';
import { isBusy } from './requests';
import { money, now, session, table, words } from './session';
import { clientState } from './server';
import { view } from './view';

export const REMOVE = 'remove';
const MAX_UNDO = 100;

/** A cash chip's value, a grant's free chips, or the chip that takes a bet away. */
export type Choice = number | FreeChips | typeof REMOVE;

const picked = signal<Choice | null>(null);

/** The history of the chips, for Undo, and the commitment of the round that they are for. */
const chipHistory = signal<{ steps: Bet[][]; commitment: string }>({ steps: [], commitment: '' });

export const chips = computed(() =>
  table.value.chips.length > 0 ? table.value.chips : [table.value.minBet],
);

export const freeChips = computed(() => session.value.freeChips);

export const keyOfChoice = (choice: Choice | null) =>
  typeof choice === 'object' ? choice?.grantId : choice;

/** The chips on offer may change while the player sits at the table. */
export const chosenChip = computed((): Choice => {
  const choices: Choice[] = [...freeChips.value, ...chips.value, REMOVE];
  return (
    choices.find((each) => keyOfChoice(each) === keyOfChoice(picked.value)) ??
    (choices[0] as Choice)
  );
});

export const chooseChip = (chip: Choice): void => void (picked.value = chip);

/** Chips on the spots that are not yet bet, lowest seat first. */
export const pending = computed(() => chipHistory.value.steps.at(-1) ?? []);
const pendingOn = (seat: number) => pending.value.find((bet) => bet.seat === seat);

export const canUndo = computed(() => chipHistory.value.steps.some((bets) => bets.length > 0));

/** Counts only cash. */
export const sumCashStakes = (bets: readonly Bet[]): number =>
  bets.reduce((sum, bet) => sum + stakeOf(bet), 0);

function setChipHistory(steps: Bet[][]): void {
  chipHistory.value = { steps: steps.slice(-MAX_UNDO), commitment: view.value.commitment };
  if (pending.value.length === 0 && picked.value === REMOVE) picked.value = null;
}

const sideAmountsIn = (bets: readonly Bet[]): number[] =>
  bets.flatMap(({ sideBets = [] }) => sideBets.map(({ amount }) => amount));

export function sideBetLimits(): string {
  const { minSideBet = 0, maxSideBet = 0 } = table.value;
  return words.value.sideBets.limits({
    min: money.value.short(minSideBet),
    max: money.value.short(maxSideBet),
  });
}

/** Describes the first maximum that these bets exceed. */
export function excessIn(bets: readonly Bet[]): string | null {
  const { maxBet, maxSideBet = 0, maxSeatsPerPlayer } = table.value;
  const cap = session.value.maxBet;
  if (bets.some(({ amount, grantId }) => !grantId && amount > maxBet))
    return words.value.aboveMax({ max: money.value.short(maxBet) });
  if (sideAmountsIn(bets).some((amount) => amount > maxSideBet)) return sideBetLimits();
  if (cap !== null && bets.some((bet) => stakeOf(bet) > cap))
    return words.value.sideBets.aboveCap({ max: money.value.short(cap) });
  return bets.length > maxSeatsPerPlayer
    ? words.value.tooManySeats({ seats: maxSeatsPerPlayer })
    : null;
}

/** Why these chips may not be placed. */
function objectionTo(bets: readonly Bet[]): string | null {
  if (!areCovered(bets, freeChips.value)) return words.value.freeChips.noMore;
  const obstacle = obstacleToStake(view.value, sumCashStakes(bets), now.value);
  if (obstacle?.reason === 'insufficient_funds') askForBalance();
  return excessIn(bets) ?? (obstacle && describeObstacle(obstacle));
}

const bySeat = (bets: readonly Bet[]) => bets.toSorted((a, b) => a.seat - b.seat);

/** Returns whether all the bets were placed. Removing chips is always allowed. */
export function placeChips(wanted: readonly Bet[]): boolean {
  const bets = bySeat(wanted.filter(({ amount }) => amount > 0));
  const addsFreeChip = bets.some(
    (bet) => bet.grantId && bet.grantId !== pendingOn(bet.seat)?.grantId,
  );
  const objection =
    addsFreeChip || sumCashStakes(bets) > sumCashStakes(pending.value) ? objectionTo(bets) : null;
  showNotice(objection);
  if (objection) return false;
  setChipHistory([...chipHistory.value.steps, bets]);
  playEffect('chip');
  return pending.value.length === bets.length;
}

const placeOnSeat = (bet: Bet): boolean =>
  placeChips([...pending.value.filter(({ seat }) => seat !== bet.seat), bet]);

function placeCash(before: Bet, amount: number): void {
  if (amount !== before.amount && placeOnSeat({ ...before, amount }))
    announce(`${words.value.seat({ seat: before.seat })}: ${money.value.full(amount)}`);
}

/** The free chip replaces the seat's bet, and the seat's side bets stay. */
function placeFreeChip(before: Bet, { grantId, amount }: FreeChips): void {
  const { seat, freeChips: text } = words.value;
  if (grantId !== before.grantId && placeOnSeat({ ...before, amount, grantId }))
    announce(`${seat({ seat: before.seat })}: ${text.name} ${money.value.full(amount)}`);
}

const isHeldForOther = (seat: number) =>
  session.value.heldSeats.some((held) => held.seat === seat && !held.mine);

function refuseHeld(seat: number): void {
  showNotice(words.value.seatHeld({ seat }));
  // A hold that ends early is not streamed, so read the session again.
  askForBalance();
}

/** Moves a seat's chips with its side bets. If the other seat has chips too, the two change places. */
export function moveChips(from: number, to: number): void {
  if (from === to || view.value.felt.seats.some(({ seat }) => seat === to)) return;
  const newSeat = (seat: number) => (seat === from ? to : seat === to ? from : seat);
  if (isHeldForOther(to)) refuseHeld(to);
  else {
    setChipHistory([
      ...chipHistory.value.steps,
      bySeat(pending.value.map((bet) => ({ ...bet, seat: newSeat(bet.seat) }))),
    ]);
    showNotice(null);
    playEffect('chip');
    announce(words.value.chipsMoved({ seat: to }));
  }
}

/** Taking a bet away takes its side bets too. A player who may have only one seat moves to the pressed seat. */
export function pressSpot(seat: number): void {
  const chip = chosenChip.value;
  const before = pendingOn(seat) ?? { seat, amount: 0 };
  const [first] = pending.value;
  const mustMove = first && first.seat !== seat && table.value.maxSeatsPerPlayer === 1;
  if (mustMove && chip !== REMOVE) moveChips(first.seat, seat);
  else if (isHeldForOther(seat) && before.amount === 0) refuseHeld(seat);
  else if (typeof chip === 'object') placeFreeChip(before, chip);
  else if (chip === REMOVE) placeCash(before, 0);
  else if (before.grantId) showNotice(words.value.freeChips.standsAlone);
  else placeCash(before, before.amount + chip);
}

/** A chip above `maxSideBet` places `maxSideBet`, because the table may have no smaller chip. */
export function pressSideSpot(seat: number, kind: string): void {
  const chip = chosenChip.value;
  const bet = pendingOn(seat);
  if (!bet || typeof chip === 'object') {
    showNotice(bet ? words.value.freeChips.notOnSideBets : words.value.sideBets.needsBet);
    return;
  }
  const { sideBets = [], ...main } = bet;
  const before = sideBets.find((placed) => placed.kind === kind)?.amount ?? 0;
  const amount = chip === REMOVE ? 0 : before + Math.min(chip, table.value.maxSideBet ?? chip);
  const kept = [...sideBets.filter((placed) => placed.kind !== kind), { kind, amount }].filter(
    (placed) => placed.amount > 0,
  );
  const name = wordFor(words.value.sideBets.kinds, kind);
  if (amount !== before && placeOnSeat(kept.length > 0 ? { ...main, sideBets: kept } : main))
    announce(`${words.value.seat({ seat })}, ${name}: ${money.value.full(amount)}`);
}

export function undo(): void {
  showNotice(null);
  setChipHistory(chipHistory.value.steps.slice(0, -1));
}

export const clearChips = (): boolean => placeChips([]);

const doubled = <Laid extends { amount: number }>(chips: Laid): Laid => ({
  ...chips,
  amount: 2 * chips.amount,
});

/** A free chip's value is fixed, so only cash is doubled. */
export const doubleBets = (bets: readonly Bet[]): Bet[] =>
  bets.map((bet) => ({
    ...(bet.grantId ? bet : doubled(bet)),
    sideBets: bet.sideBets?.map(doubled),
  }));

/** The chips that ×2 doubles. On an empty felt they are the last bets. */
export const chipsToDouble = computed(() =>
  pending.value.length > 0
    ? pending.value
    : betProblem.value || freeValueOf(view.value.lastBets) > 0
      ? []
      : view.value.lastBets,
);

export const doubleChips = (): boolean => placeChips(doubleBets(chipsToDouble.value));

/** The placed chips, or else the last bets. There are none unless it is time to bet. */
const nextBets = computed(() => {
  const { phase, lastBets } = view.value;
  if (phase !== 'betting' && phase !== 'over') return [];
  return pending.value.length > 0 ? pending.value : lastBets;
});

/** What prevents the next bets. If there are none, a free chip or else the table's minimum bet is tried. */
export const obstacle = computed(() => {
  const bets = nextBets.value;
  const least = freeChips.value.length > 0 ? 0 : table.value.minBet;
  return obstacleToBet(view.value, bets.length > 0 ? sumCashStakes(bets) : least, now.value);
});

/** Why the table would not take the next bets. */
export const betProblem = computed(() => {
  const [bets, { latest }, { minBet, minSideBet = 0 }] = [nextBets.value, view.value, table.value];
  const taken = latest?.status === 'betting' ? latest.seats.filter(({ mine }) => !mine) : [];
  const lost = bets.find(
    (bet) => taken.some(({ seat }) => seat === bet.seat) || isHeldForOther(bet.seat),
  );
  if (lost) return words.value.lastSeatTaken({ seat: lost.seat });
  if (bets.some(({ amount }) => amount < minBet))
    return words.value.belowMin({ min: money.value.short(minBet) });
  if (sideAmountsIn(bets).some((amount) => amount < minSideBet)) return sideBetLimits();
  return excessIn(bets);
});

/** Removes placed chips when the bet is accepted, the seat is taken, or the cards are dealt. */
function returnChips(): void {
  const { steps, commitment } = chipHistory.value;
  const meant = clientState.value.rounds.findLast(
    ({ fairness }) => fairness.serverSeedHash === commitment,
  );
  const round = meant ?? view.value.unfinished[0];
  if (!round || steps.length === 0) return;
  const isTaken = (bet: Bet) => round.seats.some(({ seat }) => seat === bet.seat);
  untracked(() => {
    const [hadChips, hasLostSeat] = [pending.value.length > 0, pending.value.some(isTaken)];
    const isOpen = round.status === 'betting' && !isMine(round);
    if (!isOpen) setChipHistory([]);
    else if (steps.flat().some(isTaken))
      setChipHistory(steps.map((bets) => bets.filter((bet) => !isTaken(bet))));
    if (isMine(round) || !hadChips) return;
    if (round.status === 'void' && round.dealer.cards.length === 0)
      showNotice(words.value.voidBeforeBet);
    else if (hasLostSeat) showNotice(words.value.refusals.seat_taken);
    else if (!isOpen) showNotice(words.value.tooLate);
  });
}

/** Removes placed free chips that have expired, were cancelled, or were used at another table. */
function dropLostFreeChips(): void {
  const [{ steps }, held] = [chipHistory.value, freeChips.value];
  // The session may show that this page's own bet has used a chip before the round arrives.
  if (isBusy.value || view.value.isBehind || view.value.phase !== 'betting') return;
  if (steps.every((bets) => areCovered(bets, held))) return;
  untracked(() => {
    if (!areCovered(pending.value, held)) showNotice(words.value.refusals.free_chip_gone);
    setChipHistory(steps.map((bets) => keepCovered(bets, held)));
  });
}

export function watchChips(): void {
  effect(returnChips);
  effect(dropLostFreeChips);
  // Drop a refusal's notice when a lasting notice shows the same cause, so that both end together.
  effect(() => {
    const cause = obstacle.value;
    if (cause && cause.reason === notice.value?.reason && !mayBeTried(cause)) notice.value = null;
  });
}
