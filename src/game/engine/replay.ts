import type { GameEvent } from './events';
import type { Round } from './round';

/**
 * Gives a fresh round the commands that these events show: bets, the deal, decisions and a void.
 * Cards and payouts are not read, so the round's own events are what should have happened.
 * Throws `IllegalCommand` at the first command that the rules refuse.
 */
export function replayCommands(round: Round, events: readonly GameEvent[]): Round {
  for (const event of events) {
    if (event.type === 'bet_placed') round.bet(event.seat, event.amount, event.grantId);
    else if (event.type === 'side_bet_placed') round.sideBet(event.seat, event.kind, event.amount);
    else if (event.type === 'shoe_stacked') round.deal(event.cards);
    else if (event.type === 'card_dealt' && round.status === 'betting') round.deal();
    else if (event.type === 'action_taken') round.act(event.action, event.by);
    else if (event.type === 'round_voided') round.void();
  }
  return round;
}
