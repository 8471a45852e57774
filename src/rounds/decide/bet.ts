import type { SessionCaller } from '../../operators';
import type { NewRound } from '../round-request.dto';
import { admit } from './admission';
import { Draft } from './draft';
import type { Outcome, Situation } from './situation';

/** The stake is judged before any card is drawn, so that a refusal says nothing of the shoe. */
export function decideBet(
  situation: Situation,
  by: SessionCaller,
  request: NewRound,
): Outcome | null {
  // Its idempotency key led to the round of the first request.
  if (!situation.inPlay) return null;
  const { bets, amount } = admit(situation, by, request);
  situation.provider.checkStake(situation.balance, 'bet', amount);

  const { terms } = situation.config;
  const draft = new Draft(situation);
  const { playerId, sessionId } = by;
  draft.seat({
    playerId,
    sessionId,
    seats: bets.map(({ seat }) => seat),
    clientSeed: request.clientSeed ?? null,
  });
  for (const { seat, amount, sideBets = [] } of bets) {
    draft.game.bet(seat, amount);
    for (const sideBet of sideBets) draft.game.sideBet(seat, sideBet.kind, sideBet.amount);
  }
  if (terms.mode === 'solo' || draft.game.felt.seats.length === terms.seats) draft.game.deal();
  return { ...draft.move(), stake: { by, kind: 'bet', amount } };
}
