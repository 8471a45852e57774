import type { Card } from './card';
import type { Action } from './options';
import type { Outcome } from './paytable';

export type Actor = 'player' | 'timeout';

/** What anyone at the table may see happen. A hole card is dealt without its `card`. */
export type GameEvent =
  | { type: 'bet_placed'; seat: number; amount: number }
  | { type: 'card_dealt'; position: number; card?: Card; seat?: number; hand?: number }
  | { type: 'card_revealed'; position: number; card: Card }
  | {
      type: 'action_taken';
      step: number;
      seat: number;
      hand: number;
      action: Action;
      amount: number;
      by: Actor;
    }
  | { type: 'hand_settled'; seat: number; hand: number; outcome: Outcome; amount: number }
  | { type: 'insurance_settled'; seat: number; amount: number }
  | { type: 'round_settled' }
  | { type: 'round_voided' };

export type EventOf<Type extends GameEvent['type']> = Extract<GameEvent, { type: Type }>;

export const EVENT_TYPES: readonly GameEvent['type'][] = [
  'bet_placed',
  'card_dealt',
  'card_revealed',
  'action_taken',
  'hand_settled',
  'insurance_settled',
  'round_settled',
  'round_voided',
];
