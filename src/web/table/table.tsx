import type { ComponentChildren } from 'preact';
import { GREEN, printFor } from '../../palette';
import type { Bet, RoundEvent, Rules, Schemas } from '../api/types';
import { useFitting } from './fitting';
import { dealerOf, Hand } from './hand';
import { type Look, LookContext, useLook } from './look';
import { Printing } from './printing';
import { Seat } from './seat';
import './felt.css';
import './cards.css';
import './seats.css';

/** Names one hand on the felt, or none. */
type HandRef = { seat?: number; hand?: number } | null;

export interface TableProps {
  look: Look;
  rules: Rules;
  seatCount: number;
  felt: { dealer: Schemas['Dealer']; seats: Schemas['FeltSeat'][] };
  /** The event that led to this felt, if it is to be animated. */
  event?: RoundEvent;
  /** `active` is the hand in turn. `focus` is the hand that a crowded felt enlarges. */
  active?: HandRef;
  focus?: HandRef;
  isPeeking?: boolean;
  /** The player's own seats. This is given only at a shared table. */
  mine?: readonly number[];
  /** The seats whose wins may be celebrated. */
  winners?: readonly number[];
  betting?: {
    pending: readonly Bet[];
    /** The seats that wait for the players of the last round. */
    held?: readonly { seat: number; mine: boolean }[];
    onSpot: (seat: number, sideBetKind?: string) => void;
    onMove?: (from: number, to: number) => void;
  };
  children?: ComponentChildren;
}

/** A large copy of the hand in play. Screen readers skip it, because the seat has the same hand. */
function CloseUp({ felt, active, focus = active }: TableProps) {
  const { words } = useLook();
  const seat = felt.seats.find((each) => each.seat === focus?.seat);
  const hand = seat?.hands[focus?.hand ?? 0];
  if (!seat || !hand) return null;
  return (
    <div class="close-up" aria-hidden="true">
      <Hand label="" hand={{ ...hand, outcome: null }} active={!!active}>
        <span class="seat-tag">{words.seat({ seat: seat.seat })}</span>
      </Hand>
    </div>
  );
}

export function Table(props: TableProps) {
  const { look, rules, seatCount, felt, event } = props;
  const isDealt = felt.seats.some(({ hands }) => hands.some(({ cards }) => cards.length > 0));
  const { element, isCrowded, hasPlainCards } = useFitting(seatCount, isDealt, [
    felt,
    look.words,
    look.money,
    props.active,
  ]);
  const { feltColour = GREEN } = look;
  const style = {
    '--beat': `${look.beatMs}ms`,
    '--felt': feltColour,
    '--print': printFor(feltColour, look.feltText),
    '--seats': seatCount,
  };

  return (
    <LookContext.Provider value={look}>
      <div class="table">
        <div
          ref={element}
          class="felt"
          style={style}
          data-dealt={isDealt}
          data-side-bets={!!rules.sideBets?.length}
        >
          <div class="cloth" />
          <div class="tray" />
          <div class="shoe">
            <div class="card-back" />
          </div>
          <Printing rules={rules} />
          {props.children}
          <div class="dealer" data-peeking={props.isPeeking}>
            <Hand
              label={look.words.dealer}
              hand={dealerOf(felt.dealer)}
              dealtTo={event?.type === 'card_dealt' && event.seat === undefined}
            />
          </div>
          {isCrowded && <CloseUp {...props} />}
          <div class="seats">
            {Array.from({ length: seatCount }, (_, index) => (
              <Seat key={index} number={index + 1} table={props} isPlain={hasPlainCards} />
            ))}
          </div>
        </div>
      </div>
    </LookContext.Provider>
  );
}
