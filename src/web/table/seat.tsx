import { Icon } from '../common/icon';
import { useDragging } from './dragging';
import { Hand } from './hand';
import { useLook } from './look';
import { SideBets } from './side-bets';
import type { TableProps } from './table';
import { Insurance, Stacks, stakeText } from './wager';

interface SeatProps {
  number: number;
  table: TableProps;
  isPlain: boolean;
}

const NO_HAND = { cards: [], total: 0, soft: false, outcome: null, payout: null };

export function Seat({ number, table, isPlain }: SeatProps) {
  const { felt, seatCount, rules, event, active, mine, winners, betting } = table;
  const { words, money } = useLook();
  const seat = felt.seats.find((taken) => taken.seat === number);
  const pending = betting?.pending.find((bet) => bet.seat === number);
  const onPress =
    betting && !seat ? (sideBet?: string) => betting.onSpot(number, sideBet) : undefined;
  const { handlers, offset } = useDragging(
    onPress,
    pending && ((to) => betting?.onMove?.(number, to)),
  );
  const owner = seat && mine && (mine.includes(number) ? 'mine' : 'other');
  const hold = seat ? undefined : betting?.held?.find((held) => held.seat === number);
  const heldFor = hold && (hold.mine ? 'mine' : 'other');
  const isWinner = winners?.includes(number) ?? true;
  // From -1 to 1 along the table's edge.
  const along = (number - (seatCount + 1) / 2) / (Math.max(seatCount, 2) / 2);
  const hands = seat?.hands ?? [{ ...NO_HAND, stake: pending?.amount ?? 0 }];
  const name = words.seat({ seat: number });
  const whose = owner && (owner === 'mine' ? words.you : words.otherPlayer);
  const reserved = hold && (hold.mine ? words.heldForYou : words.heldForOther);
  const isFreeChip = (seat ?? pending)?.grantId !== undefined;
  const isLive = event !== undefined || !seat;

  return (
    <div
      class={seat ? 'seat' : 'seat empty'}
      data-seat={number}
      data-owner={owner}
      data-held={heldFor}
      style={{ '--along': along, '--hands': hands.length }}
    >
      <div class="boxes">
        {hands.map((hand, index) => {
          const { stake, payout, outcome } = hand;
          const freeValue = index === 0 && isFreeChip ? (seat?.bet ?? stake) : 0;
          const cash = stake - freeValue;
          const label = hands.length > 1 ? `${name}, ${words.hand({ hand: index + 1 })}` : name;
          const stakes = [
            freeValue > 0 && `${words.freeChips.name} ${money.full(freeValue)}`,
            (cash > 0 || freeValue === 0) && `${words.bet} ${money.full(cash)}`,
            reserved,
          ];
          const description = `${label}${whose ? ` (${whose})` : ''}: ${stakes.filter(Boolean).join(', ')}`;
          const isDoubled = seat !== undefined && stake > seat.bet;
          return (
            <div key={index} class="box" style={{ '--hand': index + 1 }}>
              <Hand
                label={label}
                hand={hand}
                active={active?.seat === number && active.hand === index}
                dealtTo={
                  event?.type === 'card_dealt' && event.seat === number && event.hand === index
                }
                freeValue={freeValue}
                isWinner={isWinner && (payout ?? 0) > cash}
                isPlain={isPlain}
              />
              <div class="wager">
                {onPress ? (
                  <button
                    type="button"
                    class="spot"
                    aria-label={description}
                    title={reserved}
                    {...handlers}
                  />
                ) : (
                  <div class="spot" role="img" aria-label={description} aria-hidden={!seat} />
                )}
                <span
                  class={offset ? 'stacks dragged' : 'stacks'}
                  style={{ translate: offset ? `${offset.x}px ${offset.y}px` : '' }}
                  aria-hidden="true"
                >
                  {stake > 0 ? (
                    <Stacks
                      stake={stake}
                      payout={payout}
                      outcome={outcome}
                      freeValue={freeValue}
                      isDoubled={isDoubled}
                      isLive={isLive}
                    />
                  ) : (
                    <span class="seat-number">
                      {heldFor === 'other' ? <Icon name="lock" /> : number}
                    </span>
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
      </div>
      <SideBets
        seat={number}
        offered={rules.sideBets}
        placed={seat?.sideBets}
        pending={pending}
        isLive={event !== undefined}
        onPress={onPress}
      />
      <span class="tags">
        {(owner ?? heldFor) === 'mine' ? (
          <span class="seat-tag mine" aria-hidden="true">
            {words.you} · {number}
          </span>
        ) : (
          (seat ?? pending) && (
            <span class="seat-tag" aria-hidden="true">
              <span class="in-full">{name}</span>
              <span class="in-short">{number}</span>
            </span>
          )
        )}
        {seat?.insurance && <Insurance {...seat.insurance} />}
      </span>
    </div>
  );
}
