import type { Card } from './card';
import type { Felt, Seat, SideBet } from './felt';
import { type Total, totalOf } from './hand';
import type { HandResult } from './paytable';

export interface DealerView extends Total {
  cards: Card[];
  hasHiddenCard: boolean;
}

export interface HandView extends Total {
  cards: Card[];
  stake: number;
  outcome: HandResult | null;
  payout: number | null;
}

export interface SeatView {
  seat: number;
  bet: number;
  grantId?: string;
  insurance: { stake: number; payout: number | null } | null;
  sideBets: SideBet[];
  hands: HandView[];
}

export interface FeltView {
  dealer: DealerView;
  seats: SeatView[];
}

/** A snapshot with totals, which later events do not change. */
export const viewOfFelt = ({ dealer, seats }: Felt): FeltView => ({
  dealer: {
    cards: [...dealer.cards],
    hasHiddenCard: dealer.hasHiddenCard,
    ...totalOf(dealer.cards),
  },
  seats: seats.map(viewOfSeat),
});

const viewOfSeat = ({ seat, bet, grantId, insurance, sideBets, hands }: Seat): SeatView => ({
  seat,
  bet,
  ...(grantId !== undefined && { grantId }),
  insurance: insurance && { stake: insurance.stake, payout: insurance.payout },
  sideBets: sideBets.map((sideBet) => ({ ...sideBet })),
  hands: hands.map(({ cards, stake, outcome, payout }) => {
    const { total, soft } = totalOf(cards);
    return { cards: [...cards], total, soft, stake, outcome, payout };
  }),
});
