import { checkBet } from './admission';
import type { BetCommand, Outcome } from './command';
import { Draft } from './draft';
import type { PlayState } from './play-state';

/** The stake is judged before any card is drawn, so that a refusal says nothing of the shoe. */
export function decideBet(state: PlayState, { sender: by, key, request }: BetCommand): Outcome {
  const { bets, amount } = checkBet(state, by, request);
  state.provider.checkStake(state.facts.balance ?? 0, 'bet', amount);

  const { terms } = state.config;
  const draft = new Draft(state);
  const { playerId, sessionId } = by;
  draft.seat({
    playerId,
    sessionId,
    seats: bets.map(({ seat }) => seat),
    clientSeed: request.clientSeed ?? null,
  });
  for (const { seat, amount, grantId, sideBets = [] } of bets) {
    if (grantId) draft.allowFreeChips();
    draft.game.bet(seat, amount, grantId);
    for (const sideBet of sideBets) draft.game.sideBet(seat, sideBet.kind, sideBet.amount);
  }
  if (terms.mode === 'solo' || draft.game.felt.seats.length === terms.seats) draft.deal();
  const { round, renewed } = draft.toOutcome();
  return { round, renewed, stake: { by, kind: 'bet', amount, key } };
}
