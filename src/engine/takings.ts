import type { GameEvent } from './events';

export interface Takings {
  staked: number;
  paid: number;
}

/** What these events took from and gave to the given seats, or to every seat. */
export function takingsOf(events: readonly GameEvent[], seats?: readonly number[]): Takings {
  const takings = { staked: 0, paid: 0 };
  for (const event of events) {
    const { type } = event;
    const isStake = type === 'bet_placed' || type === 'action_taken';
    if (!isStake && type !== 'hand_settled' && type !== 'insurance_settled') continue;
    if (seats && !seats.includes(event.seat)) continue;
    if (isStake) takings.staked += event.amount;
    else takings.paid += event.amount;
  }
  return takings;
}
