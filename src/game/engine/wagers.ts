import type { EventOf, GameEvent } from './events';
import { freeChipsIn, isFreeChip } from './free-chips';
import type { SideBetKind } from './side-bets';

export interface WagerTotals {
  staked: number;
  paid: number;
}

/** What a player puts on one seat before the deal. */
export interface SeatBet {
  seat: number;
  amount: number;
  /** The bet is a free chip from this grant. */
  grantId?: string;
  sideBets?: { kind: SideBetKind; amount: number }[];
}

type Placed = EventOf<'bet_placed' | 'side_bet_placed'>;
type Staked = Placed | EventOf<'action_taken'>;
type Paid = EventOf<'hand_settled' | 'insurance_settled' | 'side_bet_settled'>;

/** A bet comes before the deal, and is part of its player's first debit. */
export const isBet = <Event extends GameEvent>(event: Event): event is Event & Placed =>
  event.type === 'bet_placed' || event.type === 'side_bet_placed';

/** The amount of a stake may be 0, as for a hit. */
export const isStake = <Event extends GameEvent>(event: Event): event is Event & Staked =>
  isBet(event) || event.type === 'action_taken';

const isPayout = (event: GameEvent): event is Paid =>
  event.type === 'hand_settled' ||
  event.type === 'insurance_settled' ||
  event.type === 'side_bet_settled';

/** The cash that a stake takes or a payout gives. */
export const cashIn = (event: Staked | Paid): number => (isFreeChip(event) ? 0 : event.amount);

/** The cash that these events took from and gave to the given seats, or to every seat. */
export function wagerTotalsOf(
  events: readonly GameEvent[],
  seats?: readonly number[],
): WagerTotals {
  const totals = { staked: 0, paid: 0 };
  for (const event of events) {
    if (!isStake(event) && !isPayout(event)) continue;
    if (!seats || seats.includes(event.seat))
      totals[isStake(event) ? 'staked' : 'paid'] += cashIn(event);
  }
  return totals;
}

/** The wagers of the main game. Every other wager is a side bet. Doubles and splits count as `main`. A `free_chip` stakes no cash. */
export const MAIN_GAME_WAGERS = ['main', 'insurance', 'free_chip'] as const;
export type Wager = (typeof MAIN_GAME_WAGERS)[number] | SideBetKind;

/** The money of one wager on one seat. */
export interface WagerLine extends WagerTotals {
  seat: number;
  wager: Wager;
}

function wagerOf(event: Staked | Paid): Wager {
  if ('kind' in event) return event.kind;
  if (isFreeChip(event)) return 'free_chip';
  const isInsurance =
    event.type === 'insurance_settled' || ('action' in event && event.action === 'insure');
  return isInsurance ? 'insurance' : 'main';
}

/** The lines come in the order in which their wagers were placed. */
export function wagerLinesOf(events: readonly GameEvent[]): WagerLine[] {
  const lines: WagerLine[] = [];
  function lineOf(seat: number, wager: Wager): WagerLine {
    let line = lines.find((each) => each.seat === seat && each.wager === wager);
    if (!line) lines.push((line = { seat, wager, staked: 0, paid: 0 }));
    return line;
  }
  for (const event of events) {
    if (!isStake(event) && !isPayout(event)) continue;
    lineOf(event.seat, wagerOf(event))[isStake(event) ? 'staked' : 'paid'] += cashIn(event);
  }
  for (const { seat, won } of freeChipsIn(events)) {
    lineOf(seat, 'main').paid -= won;
    lineOf(seat, 'free_chip').paid += won;
  }
  return lines.filter(({ wager, staked, paid }) => staked > 0 || paid > 0 || wager === 'free_chip');
}

export const isMainGame = ({ wager }: WagerLine): boolean =>
  MAIN_GAME_WAGERS.some((main) => main === wager);

export const sumWagers = (lines: readonly WagerLine[]): WagerTotals => ({
  staked: lines.reduce((sum, { staked }) => sum + staked, 0),
  paid: lines.reduce((sum, { paid }) => sum + paid, 0),
});

/** What was bet on these seats, as it would be asked for again. */
export function betsOn(events: readonly GameEvent[], seats: readonly number[]): SeatBet[] {
  const bets: SeatBet[] = [];
  for (const event of events) {
    if (!isBet(event) || !seats.includes(event.seat)) continue;
    const [{ seat, amount }, last] = [event, bets.at(-1)];
    if (event.type === 'bet_placed')
      bets.push({ seat, amount, ...(event.grantId && { grantId: event.grantId }) });
    else if (last) (last.sideBets ??= []).push({ kind: event.kind, amount });
  }
  return bets;
}

/** The cash of a bet together with its side bets. */
export const stakeOf = (bet: {
  amount: number;
  grantId?: string;
  sideBets?: { amount: number }[];
}): number =>
  (bet.sideBets ?? []).reduce((sum, { amount }) => sum + amount, bet.grantId ? 0 : bet.amount);
