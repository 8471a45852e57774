import type { SessionCaller } from '../../access/caller';
import { Refusal } from '../../platform/refusal';
import { checkLimits, checkNotBlocked, checkPace, checkReality } from '../../players/protection';
import type { NewRound } from '../round-request.dto';
import { playerIn } from '../stored/stored-round';
import { Draft } from './draft';
import { seatBets } from './seating';
import type { InPlay, Move, Situation } from './situation';

/** The stake is judged before any card is drawn, so that a refusal says nothing of the shoe. */
export function decideBet(situation: Situation, by: SessionCaller, request: NewRound): Move | null {
  // Its idempotency key led to the round of the first request.
  if (!situation.inPlay) return null;
  const {
    reading,
    round,
    pinned: { terms },
  } = situation;
  checkNotBlocked(reading, reading.now);
  if (!reading.isTableOpen) throw new Refusal('table_closed', 'The table takes no new bets.');
  checkJoinable(situation, by.playerId);
  const bets = seatBets(
    request.bets,
    terms,
    round.players.flatMap(({ seats }) => seats),
  );
  if (request.serverSeedHash && request.serverSeedHash !== round.serverSeedHash) {
    throw new Refusal('stale_seed', `The next round is committed to ${round.serverSeedHash}.`);
  }
  checkReality(reading.realityCheckDueAt, reading.now);
  checkPace(reading.lastBetAt, terms.minRoundSeconds, reading.now);
  const amount = bets.reduce((sum, bet) => sum + bet.amount, 0);
  checkLimits(situation.limits, situation.tallies, amount);
  situation.purse.checkStake(situation.balance, 'bet', amount);

  const draft = new Draft(situation);
  const { playerId, sessionId } = by;
  draft.seat({
    playerId,
    sessionId,
    seats: bets.map(({ seat }) => seat),
    clientSeed: request.clientSeed ?? null,
  });
  for (const bet of bets) draft.game.bet(bet.seat, bet.amount);
  if (terms.mode === 'solo' || draft.game.felt.seats.length === terms.seats) draft.game.deal();
  return { ...draft.move(), stake: { by, kind: 'bet', amount } };
}

function checkJoinable({ round, pinned, reading }: InPlay, playerId: string): void {
  if (round.deadline === null) return;
  const inProgress = (detail: string) =>
    new Refusal('round_in_progress', `Round ${round.id} ${detail}.`);
  if (pinned.terms.mode === 'solo') throw inProgress('must be finished first');
  if (playerIn(round, playerId)) throw inProgress('already has this player’s bet');
  if (round.status !== 'betting' || reading.now >= round.deadline)
    throw inProgress('is closed to bets');
}
