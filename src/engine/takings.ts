import type { GameEvent } from './events';

export interface Takings {
  staked: number;
  paid: number;
}

/** What these events took from and gave to the given seats, or to every seat. */
export function takingsOf(events: readonly GameEvent[], seats?: readonly number[]): Takings {
  const takings = { staked: 0, paid: 0 };
  for (const event of events) {
    if (!('amount' in event) || (seats && !seats.includes(event.seat))) continue;
    const isStake = event.type === 'bet_placed' || event.type === 'action_taken';
    takings[isStake ? 'staked' : 'paid'] += event.amount;
  }
  return takings;
}
