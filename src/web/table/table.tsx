import type { ComponentChildren } from 'preact';
import type { RoundEvent, Rules, Schemas } from '../api/types';
import { Hand } from './hand';
import { type Look, LookContext } from './look';
import { Printing } from './printing';
import { Seat, type SeatOnFelt, widthOf } from './seat';
import './felt.css';
import './cards.css';
import './seats.css';

interface TableProps {
  look: Look;
  rules: Rules;
  seatCount: number;
  felt: { dealer: Schemas['Dealer']; seats: SeatOnFelt[] };
  /** The event that led to this felt, if it is to be animated. */
  event?: RoundEvent;
  active?: { seat?: number; hand?: number } | null;
  /** The player's own seats, where there are other players to tell them from. */
  marked?: readonly number[];
  betting?: { pending: ReadonlyMap<number, number>; onSpot: (seat: number) => void };
  children?: ComponentChildren;
}

/** How many seats fit side by side on an upright phone. */
const MAX_IN_ROW = 3;

export function Table({
  look,
  rules,
  seatCount,
  felt,
  event,
  active,
  marked,
  betting,
  children,
}: TableProps) {
  const { dealer } = felt;
  const places = Array.from({ length: seatCount }, (_, index) => ({
    number: index + 1,
    seat: felt.seats.find(({ seat }) => seat === index + 1),
  }));
  const rows = felt.seats.length > MAX_IN_ROW ? 2 : 1;
  const layout = {
    '--beat': `${look.beatMs}ms`,
    '--seats': seatCount,
    '--widths': places.reduce((all, { seat }) => all + widthOf(seat), 0),
    '--columns': Math.ceil(felt.seats.length / rows) || 1,
  };
  const isDealt = felt.seats.some(({ hands }) => hands.some(({ cards }) => cards.length > 0));

  return (
    <LookContext.Provider value={look}>
      <div class="table">
        <div
          class="felt"
          style={layout}
          data-dealt={isDealt}
          data-rows={rows}
          data-seats={seatCount}
        >
          <div class="cloth" />
          <div class="tray" />
          <div class="shoe">
            <div class="card-back" />
          </div>
          <Printing rules={rules} />
          {children}
          <div class="dealer">
            <Hand
              label={look.words.dealer}
              hand={dealer}
              final={dealer.cards.length > 1 && dealer.total > (rules.dealerHitsSoft17 ? 17 : 16)}
              dealtTo={event?.type === 'card_dealt' && event.seat === undefined}
            />
          </div>
          <div class="seats">
            {places.map(({ number, seat }) => (
              <Seat
                key={number}
                number={number}
                seat={seat}
                along={(number - (seatCount + 1) / 2) / (Math.max(seatCount, 2) / 2)}
                activeHand={active?.seat === number ? active.hand : undefined}
                event={event}
                marked={marked?.includes(number) ?? false}
                pending={betting?.pending.get(number)}
                onPress={betting && !seat ? () => betting.onSpot(number) : undefined}
              />
            ))}
          </div>
        </div>
      </div>
    </LookContext.Provider>
  );
}
