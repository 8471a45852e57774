import type { RoundEvent, Schemas } from '../api/types';
import { Icon } from '../common/icon';
import { ChipStack } from './chips';
import { Hand } from './hand';
import { useLook } from './look';

export type SeatOnFelt = Schemas['FeltSeat'];

/** A split seat takes some width from its neighbours. */
export const widthOf = (seat?: SeatOnFelt): number => Math.max(1, (seat?.hands.length ?? 0) * 0.75);

interface SeatProps {
  number: number;
  seat?: SeatOnFelt;
  /** From -1 to 1 along the table's edge. */
  along: number;
  activeHand?: number;
  event?: RoundEvent;
  marked: boolean;
  /** Chips that the player has put down and not yet bet. */
  pending?: number;
  onPress?: () => void;
}

const sum = (amounts: (number | null | undefined)[]) =>
  amounts.reduce<number>((all, amount) => all + (amount ?? 0), 0);

export function Seat({
  number,
  seat,
  along,
  activeHand,
  event,
  marked,
  pending = 0,
  onPress,
}: SeatProps) {
  const { words, money } = useLook();
  const { hands = [], insurance } = seat ?? {};
  const name = words.seat(number);
  const isSettled = hands.length > 0 && hands.every(({ outcome }) => outcome);
  const staked = seat ? sum(hands.map(({ stake }) => stake)) : pending;
  const paid = sum([...hands.map(({ payout }) => payout), insurance?.payout]);
  const amount = isSettled ? paid : staked;
  const said = `${isSettled ? words.paid : words.bet} ${money.full(amount)}`;
  const chips =
    amount > 0 ? <ChipStack amount={amount} /> : <span class="seat-number">{number}</span>;

  return (
    <div
      class={seat ? 'seat' : 'seat empty'}
      style={{ '--along': along, '--width': widthOf(seat), '--hands': hands.length || 1 }}
    >
      <div class="hands">
        {hands.map((hand, index) => (
          <Hand
            key={index}
            label={hands.length > 1 ? `${name}, ${words.hand(index + 1)}` : name}
            hand={hand}
            active={index === activeHand}
            final={hand.outcome !== null}
            dealtTo={event?.type === 'card_dealt' && event.seat === number && event.hand === index}
          />
        ))}
      </div>
      <div class={marked ? 'wager marked' : 'wager'}>
        {onPress ? (
          <button type="button" class="spot" aria-label={`${name}: ${said}`} onClick={onPress}>
            {chips}
          </button>
        ) : (
          <div
            class="spot"
            role="img"
            aria-label={`${name}${marked ? ` (${words.you})` : ''}: ${said}`}
            aria-hidden={!seat}
          >
            {chips}
          </div>
        )}
        {amount > 0 && (
          <span
            class={isSettled && paid > staked + (insurance?.stake ?? 0) ? 'amount won' : 'amount'}
            aria-hidden="true"
          >
            {marked && `${words.you} · `}
            {money.bare(amount)}
          </span>
        )}
        {insurance && insurance.payout !== 0 && (
          <span
            class="insured"
            role="img"
            aria-label={`${words.outcomes.insurance} ${money.full(insurance.stake)}`}
          >
            <Icon name="shield" />
            {money.bare(insurance.stake)}
          </span>
        )}
      </div>
    </div>
  );
}
