import {
  INSTANT,
  mismatchesInRecord,
  nameOfSeats,
  type RecordedPlayer,
  type RoundRecord,
  show,
  tryApplyEvent,
  unknownFormatIn,
} from '../../evidence';
import {
  type Action,
  type Card,
  emptyFelt,
  type EventOf,
  type Felt,
  freeChipsIn,
  type GameEvent,
  handAt,
  returnsFreeChip,
  seatAt,
  totalOf,
} from '../../game/engine';
import type { Finish } from '../cross-check/books-state';
import { type Money, moneyIn } from './money-text';
import { describeRules } from './rules-text';

const DOES: Record<Action, string> = {
  hit: 'hits',
  stand: 'stands',
  double: 'doubles',
  split: 'splits',
  surrender: 'surrenders',
  insure: 'insures',
  even_money: 'takes even money',
  decline: 'declines insurance',
};

/** Describes the round as it is stored. This does not check the round. */
export function handHistoryOf(record: RoundRecord, finish?: Finish): string[] {
  const unknown = unknownFormatIn(record);
  if (unknown) return [`This round cannot be shown: ${unknown}.`];
  const [fault] = mismatchesInRecord(record);
  if (fault) return [`This round cannot be shown: its ${fault.field} is not ${fault.expected}.`];
  const money = moneyIn(record.currency);
  const sentences = describeEvents(record.events, record.currency, finish?.fromSeq);
  return [
    `Round ${record.id}`,
    `  Table       ${record.tableId} of ${record.operator}, playing ${record.gameId}`,
    ...describeRules(record).map((rule, place) => `  ${(place ? '' : 'Rules').padEnd(12)}${rule}`),
    `  Played      ${record.startedAt} to ${record.endedAt}`,
    `  Commitment  ${plain(record.serverSeedHash)}`,
    `  Seed        ${plain(record.serverSeed)}`,
    '',
    ...record.events.map((event, place) => {
      const time = INSTANT.holds(event.at) ? new Date(event.at).toISOString().slice(11, 23) : '?';
      return `  ${plain(event.seq).padStart(3)}  ${time}  ${sentences[place] ?? ''}`;
    }),
    '',
    ...(record.void
      ? [`  Voided by ${authorOf(record.void.keyId)}: ${show(record.void.reason)}`]
      : []),
    ...(finish ? [`  Finished by ${authorOf(finish.keyId)}: ${show(finish.reason)}`] : []),
    ...record.players.map((player) => `  ${accountOf(player, record.events, money)}`),
  ];
}

/** A sentence for each event. Staff finished the round from the event `finishedFrom` on. */
export function describeEvents(
  events: readonly GameEvent[],
  currency: string,
  finishedFrom = Infinity,
): string[] {
  const [felt, money] = [emptyFelt(), moneyIn(currency)];
  return events.map((event, seq) => describeEvent(felt, event, money, seq >= finishedFrom));
}

function describeEvent(felt: Felt, event: GameEvent, money: Money, isByStaff: boolean): string {
  if (event.type === 'round_settled') return 'The round is settled';
  if (event.type === 'round_voided') return 'The round is void, and every stake is returned';
  if (event.type === 'shoe_stacked') return `A sandbox stacks the shoe with ${show(event.cards)}`;
  if (!tryApplyEvent(felt, event)) return `An event that makes no sense here: ${show(event)}`;
  switch (event.type) {
    case 'bet_placed':
      return event.grantId === undefined
        ? `Seat ${event.seat} bets ${money(event.amount)}`
        : `Seat ${event.seat} bets a free chip of ${money(event.amount)}, from the grant ${show(event.grantId)}`;
    case 'side_bet_placed':
      return `Seat ${event.seat} bets ${money(event.amount)} on ${event.kind}`;
    case 'side_bet_decided':
      return `Seat ${event.seat}, ${event.kind}: ${event.outcome}, worth ${money(event.amount)}`;
    case 'side_bet_settled':
      return `Seat ${event.seat}, ${event.kind}: ${event.outcome}, paid ${money(event.amount)}`;
    case 'card_dealt': {
      if (!event.card) return 'Dealer takes a card face down';
      if (event.seat === undefined) return `Dealer gets ${event.card}: ${held(felt.dealer.cards)}`;
      const { name, cards } = handOf(felt, event.seat, event.hand ?? 0);
      return `${name} gets ${event.card}: ${held(cards)}`;
    }
    case 'card_revealed':
      return `Dealer turns up ${event.card}: ${held(felt.dealer.cards)}`;
    case 'action_taken': {
      const cost = event.amount > 0 ? ` for ${money(event.amount)}` : '';
      const cause = isByStaff ? 'staff finished the round' : 'time ran out';
      const late = event.by === 'timeout' ? ` (${cause})` : '';
      return `${handOf(felt, event.seat, event.hand).name} ${DOES[event.action]}${cost}${late}`;
    }
    case 'insurance_settled':
      return `Seat ${event.seat}: insurance pays ${money(event.amount)}`;
    case 'hand_settled':
      return describeSettlement(felt, event, money);
  }
}

function describeSettlement(felt: Felt, event: EventOf<'hand_settled'>, money: Money): string {
  const { name, cards, stake } = handOf(felt, event.seat, event.hand);
  const { bet, grantId } = seatAt(felt, event.seat);
  const outcome =
    event.outcome === 'charlie' ? `${cards.length}-card Charlie` : event.outcome.replace('_', ' ');
  const [result, paid] = [`${name}: ${outcome} with ${held(cards)}`, `paid ${money(event.amount)}`];
  if (grantId === undefined || event.hand > 0) return `${result}, staked ${money(stake)}, ${paid}`;
  const double = stake > bet ? ` and ${money(stake - bet)}` : '';
  const fate = returnsFreeChip(event.outcome) ? ', and the chip returns' : '';
  return `${result}, staked a free chip of ${money(bet)}${double}, ${paid}${fate}`;
}

function handOf(felt: Felt, number: number, index: number) {
  const seat = seatAt(felt, number);
  const name = seat.hands.length > 1 ? `Seat ${number}, hand ${index + 1}` : `Seat ${number}`;
  return { name, ...handAt(seat, index) };
}

function held(cards: Card[]): string {
  if (cards.length === 0) return 'no cards';
  const { total, soft } = totalOf(cards);
  return `${cards.join(' ')} (${soft ? 'soft ' : ''}${total})`;
}

function accountOf(player: RecordedPlayer, events: readonly GameEvent[], money: Money): string {
  const { playerId, seats, clientSeed, staked, paid } = player;
  const seed = clientSeed === null ? 'no client seed' : `client seed ${clientSeed}`;
  return `Player ${show(playerId)} (${nameOfSeats(seats)}; ${seed}) staked ${money(staked)}${andFreeChips(events, seats)} and was paid ${money(paid)}`;
}

/** The words that follow a stake in cash, if these seats, or any seats, also had free chips. */
export function andFreeChips(events: readonly GameEvent[], seats?: readonly number[]): string {
  const { length } = freeChipsIn(events).filter(({ seat }) => seats?.includes(seat) ?? true);
  if (length === 0) return '';
  return length === 1 ? ' plus a free chip' : ` plus ${length} free chips`;
}

const authorOf = (keyId: string | null) => (keyId === null ? 'the command line' : `key ${keyId}`);
const plain = (value: unknown): string => (typeof value === 'string' ? value : show(value));
