import { computed, effect, signal, untracked } from '@preact/signals';
import { stakeOf } from '../../../game/engine';
import type { Bet } from '../../api/types';
import { wordFor } from '../../text/describe';
import { playEffect } from '../audio/effects';
import { isMine } from '../model/client-state';
import { mayBeTried, obstacleToBet, obstacleToStake } from '../model/obstacles';
import { describeObstacle } from '../sentences';
import { announce } from './announcements';
import { askForBalance } from './connection';
import { notice, showNotice } from './notice';
import { money, now, session, table, words } from './session';
import { clientState, view } from './view';

export const REMOVE = 'remove';
const MAX_UNDO = 100;

const picked = signal<number | typeof REMOVE | null>(null);

/** The history of the chips, for Undo, and the commitment of the round that they are for. */
const chipHistory = signal<{ steps: Bet[][]; commitment: string }>({ steps: [], commitment: '' });

export const chips = computed(() =>
  table.value.chips.length > 0 ? table.value.chips : [table.value.minBet],
);

/** The table's chips may change while the player sits at it. */
export const chosenChip = computed(() =>
  picked.value === REMOVE
    ? REMOVE
    : (chips.value.find((chip) => chip === picked.value) ?? (chips.value[0] as number)),
);

export const chooseChip = (chip: number | typeof REMOVE): void => void (picked.value = chip);

/** Chips on the spots that are not yet bet, lowest seat first. */
export const pending = computed(() => chipHistory.value.steps.at(-1) ?? []);
export const canUndo = computed(() => chipHistory.value.steps.some((bets) => bets.length > 0));

export const totalOf = (bets: readonly Bet[]): number =>
  bets.reduce((sum, bet) => sum + stakeOf(bet), 0);

function setChipHistory(steps: Bet[][]): void {
  chipHistory.value = { steps: steps.slice(-MAX_UNDO), commitment: view.value.commitment };
  if (pending.value.length === 0 && picked.value === REMOVE) picked.value = null;
}

const sideAmountsIn = (bets: readonly Bet[]): number[] =>
  bets.flatMap(({ sideBets = [] }) => sideBets.map(({ amount }) => amount));

export function sideBetLimits(): string {
  const { minSideBet = 0, maxSideBet = 0 } = table.value;
  return words.value.sideBets.limits(money.value.short(minSideBet), money.value.short(maxSideBet));
}

/** Describes the first maximum that these bets exceed. */
function excessIn(bets: readonly Bet[]): string | null {
  const { maxBet, maxSideBet = 0, maxSeatsPerPlayer } = table.value;
  const cap = session.value.maxBet;
  if (bets.some(({ amount }) => amount > maxBet))
    return words.value.aboveMax(money.value.short(maxBet));
  if (sideAmountsIn(bets).some((amount) => amount > maxSideBet)) return sideBetLimits();
  if (cap !== null && bets.some((bet) => stakeOf(bet) > cap))
    return words.value.sideBets.aboveCap(money.value.short(cap));
  return bets.length > maxSeatsPerPlayer ? words.value.tooManySeats(maxSeatsPerPlayer) : null;
}

/** Why these chips may not be placed. */
function objectionTo(bets: readonly Bet[]): string | null {
  const obstacle = obstacleToStake(view.value, totalOf(bets), now.value);
  if (obstacle?.reason === 'insufficient_funds') askForBalance();
  return excessIn(bets) ?? (obstacle && describeObstacle(obstacle));
}

/** Returns whether all the bets were placed. Removing chips is always allowed. */
export function placeChips(wanted: readonly Bet[]): boolean {
  const bets = wanted.filter(({ amount }) => amount > 0).sort((a, b) => a.seat - b.seat);
  const objection = totalOf(bets) > totalOf(pending.value) ? objectionTo(bets) : null;
  showNotice(objection);
  if (objection) return false;
  setChipHistory([...chipHistory.value.steps, bets]);
  playEffect('chip');
  return pending.value.length === bets.length;
}

const layOn = (bet: Bet): boolean =>
  placeChips([...pending.value.filter(({ seat }) => seat !== bet.seat), bet]);

/** Taking a bet away takes its side bets too. */
export function pressSpot(seat: number): void {
  const chip = chosenChip.value;
  const before = pending.value.find((bet) => bet.seat === seat) ?? { seat, amount: 0 };
  const amount = chip === REMOVE ? 0 : before.amount + chip;
  if (amount !== before.amount && layOn({ ...before, amount }))
    announce(`${words.value.seat(seat)}: ${money.value.full(amount)}`);
}

/** A chip above `maxSideBet` places `maxSideBet`, because the table may have no smaller chip. */
export function pressSideSpot(seat: number, kind: string): void {
  const chip = chosenChip.value;
  const bet = pending.value.find((each) => each.seat === seat);
  if (!bet) return;
  const { sideBets = [], ...main } = bet;
  const before = sideBets.find((placed) => placed.kind === kind)?.amount ?? 0;
  const amount = chip === REMOVE ? 0 : before + Math.min(chip, table.value.maxSideBet ?? chip);
  const kept = [...sideBets.filter((placed) => placed.kind !== kind), { kind, amount }].filter(
    (placed) => placed.amount > 0,
  );
  const name = wordFor(words.value.sideBets.kinds, kind);
  if (amount !== before && layOn(kept.length > 0 ? { ...main, sideBets: kept } : main))
    announce(`${words.value.seat(seat)}, ${name}: ${money.value.full(amount)}`);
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

export const doubleChips = (): boolean =>
  placeChips(
    pending.value.map((bet) => ({ ...doubled(bet), sideBets: bet.sideBets?.map(doubled) })),
  );

/** The placed chips, or else the last bets. Null unless it is time to bet. */
const nextBets = computed(() => {
  const { phase, lastBets } = view.value;
  if (phase !== 'betting' && phase !== 'over') return null;
  return pending.value.length > 0 ? pending.value : lastBets;
});

/** What prevents the next bets. If there are none, the table's minimum bet is tried. */
export const obstacle = computed(
  () =>
    nextBets.value &&
    obstacleToBet(view.value, totalOf(nextBets.value) || table.value.minBet, now.value),
);

/** Why the table would not take the next bets. */
export const betProblem = computed(() => {
  const [bets, { latest }, { minBet, minSideBet = 0 }] = [nextBets.value, view.value, table.value];
  if (!bets) return null;
  const taken = latest?.status === 'betting' ? latest.seats.filter(({ mine }) => !mine) : [];
  const lost = bets.find((bet) => taken.some(({ seat }) => seat === bet.seat));
  if (lost) return words.value.lastSeatTaken(lost.seat);
  if (bets.some(({ amount }) => amount < minBet))
    return words.value.belowMin(money.value.short(minBet));
  if (sideAmountsIn(bets).some((amount) => amount < minSideBet)) return sideBetLimits();
  return excessIn(bets);
});

/** Removes placed chips when the bet is accepted, the seat is taken, or the cards are dealt. */
function returnChips(): void {
  const { steps, commitment } = chipHistory.value;
  const meant = clientState.value.rounds.findLast(
    ({ round }) => round.fairness.serverSeedHash === commitment,
  );
  const round = meant?.round ?? view.value.unfinished[0];
  if (!round || steps.length === 0) return;
  const isTaken = (bet: Bet) => round.seats.some(({ seat }) => seat === bet.seat);
  untracked(() => {
    const [hadChips, hasLostSeat] = [pending.value.length > 0, pending.value.some(isTaken)];
    const isOpen = round.status === 'betting' && !isMine(round);
    if (!isOpen) setChipHistory([]);
    else if (steps.flat().some(isTaken))
      setChipHistory(steps.map((bets) => bets.filter((bet) => !isTaken(bet))));
    if (isMine(round) || !hadChips) return;
    if (hasLostSeat) showNotice(words.value.refusals.seat_taken);
    else if (!isOpen) showNotice(words.value.tooLate);
  });
}

export function watchChips(): void {
  effect(returnChips);
  // Drop a refusal's notice when a lasting notice shows the same cause, so that both end together.
  effect(() => {
    const cause = obstacle.value;
    if (cause && cause.reason === notice.value?.reason && !mayBeTried(cause)) notice.value = null;
  });
}
