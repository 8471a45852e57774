import type { Card } from './card';
import type { Action } from './options';
import type { HandResult } from './paytable';
import type { SideBetKind, SideBetOutcome } from './side-bets';

export type Actor = 'player' | 'timeout';

type SideBetResult<Type> = Readonly<{
  type: Type;
  seat: number;
  kind: SideBetKind;
  outcome: SideBetOutcome;
  amount: number;
}>;

/** What anyone at the table may see happen. A hole card is dealt without its `card`. */
export type GameEvent =
  // With a `grantId` the bet is a free chip of that value, and takes no cash.
  | { type: 'bet_placed'; seat: number; amount: number; grantId?: string }
  | { type: 'side_bet_placed'; seat: number; kind: SideBetKind; amount: number }
  // Only in a sandbox: the shoe begins with these chosen cards.
  | { type: 'shoe_stacked'; cards: readonly Card[] }
  | { type: 'card_dealt'; position: number; card?: Card; seat?: number; hand?: number }
  | { type: 'card_revealed'; position: number; card: Card }
  // It moves no money: its amount is what will be paid, unless the round is voided.
  | SideBetResult<'side_bet_decided'>
  | {
      type: 'action_taken';
      step: number;
      seat: number;
      hand: number;
      action: Action;
      amount: number;
      by: Actor;
    }
  | { type: 'hand_settled'; seat: number; hand: number; outcome: HandResult; amount: number }
  | { type: 'insurance_settled'; seat: number; amount: number }
  | SideBetResult<'side_bet_settled'>
  | { type: 'round_settled' }
  | { type: 'round_voided' };

export type EventOf<Type extends GameEvent['type']> = Extract<GameEvent, { type: Type }>;

/** The types are listed as keys, so that the compiler notices a missing type. */
export const EVENT_TYPES = Object.keys({
  bet_placed: true,
  card_dealt: true,
  card_revealed: true,
  action_taken: true,
  hand_settled: true,
  insurance_settled: true,
  round_settled: true,
  round_voided: true,
  side_bet_placed: true,
  side_bet_decided: true,
  side_bet_settled: true,
  shoe_stacked: true,
} satisfies Record<GameEvent['type'], true>) as readonly GameEvent['type'][];
