import { computed, signal } from '@preact/signals';
import type { Bet } from '../../api/types';
import { playEffect } from '../audio/effects';
import { announce } from './announcements';
import { tell } from './notice';
import { lastChecked } from './fairness';
import { phase, round } from './round';
import { money, session, table, words } from './session';

export const REMOVE = 'remove';

const picked = signal<number | typeof REMOVE | null>(null);
const put = signal<ReadonlyMap<number, number>>(new Map());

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

/** Chips on the spots, by seat, that are not yet bet. Another player's bet takes a seat away. */
export const pending = computed(() => {
  const taken = phase.value === 'betting' ? (round.value?.seats ?? []) : [];
  return new Map([...put.value].filter(([number]) => !taken.some(({ seat }) => seat === number)));
});

export const pendingBets = computed((): Bet[] =>
  [...pending.value].map(([seat, amount]) => ({ seat, amount })).sort((a, b) => a.seat - b.seat),
);

/** The round that has just ended knows them before the session is read again. */
export const lastBets = computed((): Bet[] => {
  const seats = lastChecked.value?.round.seats.filter(({ mine }) => mine);
  return seats?.map(({ seat, bet }) => ({ seat, amount: bet })) ?? session.value.lastBets;
});

export const totalOf = (bets: readonly Bet[]): number =>
  bets.reduce((sum, { amount }) => sum + amount, 0);

export function putDown(bets: readonly Bet[]): void {
  put.value = new Map(
    bets.filter(({ amount }) => amount > 0).map(({ seat, amount }) => [seat, amount]),
  );
  if (put.value.size === 0 && picked.value === REMOVE) picked.value = null;
}

export function pressSpot(seat: number): void {
  const { maxBet, maxSeatsPerPlayer } = table.value;
  const chip = chosenChip.value;
  const amount = chip === REMOVE ? 0 : (pending.value.get(seat) ?? 0) + chip;
  const others = pendingBets.value.filter((bet) => bet.seat !== seat);
  if (amount > maxBet) {
    tell(words.value.aboveMax(money.value.short(maxBet)));
  } else if (amount > 0 && others.length >= maxSeatsPerPlayer) {
    tell(words.value.tooManySeats(maxSeatsPerPlayer));
  } else {
    tell(null);
    putDown([...others, { seat, amount }]);
    playEffect('chip');
    announce(`${words.value.seat(seat)}: ${money.value.full(amount)}`);
  }
}
