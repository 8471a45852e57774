import type { Round } from '#client';
import type { Schemas } from '../../api/types';

/** One hand of one round, with the cards that the player saw. */
export interface SeenHand {
  roundId: string;
  seat: number;
  hand: number;
  cards: string;
}

/** Hit or Stand, chosen before the hand's turn. */
export interface EarlyDecision extends SeenHand {
  action: 'hit' | 'stand';
}

type Felt = Pick<Round, 'dealer'> & { seats: Schemas['FeltSeat'][] };

const cardsOf = ({ seats, dealer }: Felt, seat: number, hand: number): string =>
  `${seats.find((each) => each.seat === seat)?.hands[hand]?.cards.join()} ${dealer.cards.join()}`;

const isAsSeen = ({ roundId, seat, hand, cards }: SeenHand, round: Round): boolean =>
  round.id === roundId && round.status === 'playing' && cardsOf(round, seat, hand) === cards;

/** The player's next hand, while another player decides. The felt must have shown its cards. */
export function upcomingHand(round: Round | null, felt: Felt): SeenHand | null {
  const turn = round?.turn;
  if (!round || !turn) return null;
  const next = round.seats.find(
    ({ mine, seat, hands }) =>
      mine &&
      (seat === turn.seat ||
        (seat > turn.seat && hands.some(({ total, outcome }) => total < 21 && !outcome))),
  );
  if (!next || next.seat === turn.seat) return null;
  const seen = { roundId: round.id, seat: next.seat, hand: 0, cards: cardsOf(felt, next.seat, 0) };
  return isAsSeen(seen, round) ? seen : null;
}

/** A decision is `void` unless the round still has the very hand and cards that it was chosen for. */
export function statusOf(decision: EarlyDecision, round: Round | null): 'waiting' | 'due' | 'void' {
  if (!round?.turn || !isAsSeen(decision, round)) return 'void';
  const { seat, hand, options } = round.turn;
  if (seat < decision.seat) return 'waiting';
  const isOffered = options.some(({ action }) => action === decision.action);
  return seat === decision.seat && hand === decision.hand && isOffered ? 'due' : 'void';
}
