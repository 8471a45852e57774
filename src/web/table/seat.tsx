import type { Bet, RoundEvent, Schemas } from '../api/types';
import { Hand } from './hand';
import { useLook } from './look';
import { SideBets, SideSpots } from './side-bets';
import { Insurance, Stacks, stakeText } from './wager';

export type SeatOnFelt = Schemas['FeltSeat'];

interface SeatProps {
  number: number;
  seat?: SeatOnFelt;
  /** From -1 to 1 along the table's edge. */
  along: number;
  activeHand?: number;
  event?: RoundEvent;
  /** Where there are other players to tell apart. */
  owner?: 'mine' | 'other';
  /** Its wins may be celebrated. */
  isWinner: boolean;
  isPlain: boolean;
  /** Chips that the player has put down and not yet bet. */
  pending?: Bet;
  sideBetKinds: readonly string[];
  /** Its own spot, or that of a side bet. */
  onPress?: (sideBetKind?: string) => void;
}

const NO_HAND = { cards: [], total: 0, soft: false, outcome: null, payout: null };

export function Seat(props: SeatProps) {
  const {
    number,
    seat,
    along,
    activeHand,
    event,
    owner,
    isWinner,
    isPlain,
    pending,
    sideBetKinds,
    onPress,
  } = props;
  const { words, money } = useLook();
  const hands = seat?.hands ?? [{ ...NO_HAND, stake: pending?.amount ?? 0 }];
  const name = words.seat(number);
  const whose = owner && (owner === 'mine' ? words.you : words.otherPlayer);
  const isLive = event !== undefined || !seat;

  return (
    <div class={seat ? 'seat' : 'seat empty'} data-owner={owner} style={{ '--along': along }}>
      {hands.map((hand, index) => {
        const { stake, payout } = hand;
        const label = hands.length > 1 ? `${name}, ${words.hand(index + 1)}` : name;
        const said = `${label}${whose ? ` (${whose})` : ''}: ${words.bet} ${money.full(stake)}`;
        const isDoubled = seat !== undefined && stake > seat.bet;
        return (
          <div key={index} class="box">
            <Hand
              label={label}
              hand={hand}
              active={index === activeHand}
              dealtTo={
                event?.type === 'card_dealt' && event.seat === number && event.hand === index
              }
              isWinner={isWinner && (payout ?? 0) > stake}
              isPlain={isPlain}
            />
            <div class="wager">
              {onPress ? (
                <button type="button" class="spot" aria-label={said} onClick={() => onPress()} />
              ) : (
                <div class="spot" role="img" aria-label={said} aria-hidden={!seat} />
              )}
              <span class="stacks" aria-hidden="true">
                {stake > 0 ? (
                  <Stacks stake={stake} payout={payout} isDoubled={isDoubled} isLive={isLive} />
                ) : (
                  <span class="seat-number">{number}</span>
                )}
              </span>
              {stake > 0 && (
                <span class="amount" aria-hidden="true">
                  {stakeText(money, stake, seat?.bet)}
                </span>
              )}
            </div>
          </div>
        );
      })}
      {seat && <SideBets of={seat.sideBets} isPlain={isPlain} />}
      {onPress && pending && sideBetKinds.length > 0 && (
        <SideSpots
          seat={number}
          kinds={sideBetKinds}
          pending={pending.sideBets ?? []}
          onPress={onPress}
        />
      )}
      {hands.some(({ stake }) => stake > 0) && (
        <span class="tags">
          <span class="seat-tag" aria-hidden="true">
            {owner === 'mine' ? `${words.you} · ${number}` : isPlain ? number : name}
          </span>
          {seat?.insurance && <Insurance {...seat.insurance} />}
        </span>
      )}
    </div>
  );
}
