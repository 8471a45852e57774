import { type SeatBet, stakeOf } from '../../game/engine';
import { Refusal } from '../../infra/common';
import { lossCapIn, paceUnder, type SessionCaller } from '../../operators';
import {
  checkLimits,
  checkNotExcluded,
  checkPace,
  checkReality,
  checkSessionLoss,
} from '../../players';
import { checkFreeChips } from '../../promotions';
import { isHalted } from '../../tables';
import type { NewRound } from '../round-request.dto';
import type { BettingState } from './play-state';
import { seatBets } from './seating';

type Bettor = Pick<SessionCaller, 'playerId' | 'maxBet'>;

/** Refuses the bets, or gives them with their seats and their sum. */
export function checkBet(
  state: BettingState,
  by: Bettor,
  request: NewRound,
): { bets: SeatBet[]; amount: number } {
  const { facts, round, config } = state;
  checkNotExcluded(facts, facts.now);
  if (!facts.isTableOpen) throw new Refusal('table_closed', 'The table takes no new bets.');
  checkNotHalted(state);
  checkJoinable(state, by.playerId);
  checkFreeChips(state.grants, request.bets, round, facts.now);
  const bets = seatBets(state, by.playerId, request.bets);
  checkSessionCap(bets, by.maxBet);
  if (request.serverSeedHash && request.serverSeedHash !== round.serverSeedHash) {
    throw new Refusal('stale_seed', `The next round is committed to ${round.serverSeedHash}.`);
  }
  checkReality(facts.realityCheckDueAt, facts.now);
  checkPace(facts.lastBetAt, paceUnder(facts.policy, config.terms), facts.now);
  const amount = bets.reduce((sum, bet) => sum + stakeOf(bet), 0);
  if (amount > 0) checkAffordable(state, amount);
  return { bets, amount };
}

/** Checks the player's limits and the session's cap, which hold for every further stake too. */
export function checkAffordable(
  { limits, usages, facts, round }: BettingState,
  cost: number,
): void {
  checkLimits(limits, usages, cost);
  checkSessionLoss(lossCapIn(facts.policy, round.currency), facts.sessionLost ?? 0, cost);
}

function checkNotHalted({ facts, hasPassedSelfCheck }: BettingState): void {
  const { policy, isLogStopped } = facts;
  if (!isHalted({ haltOnFault: policy?.haltOnFault, isLogStopped, hasPassedSelfCheck })) return;
  const fault = isLogStopped ? 'the logs are stopped' : 'this server has not passed its self-check';
  throw new Refusal('table_closed', `The operator takes no new bets while ${fault}.`);
}

function checkJoinable({ instance, round, config, facts }: BettingState, playerId: string): void {
  const { openElsewhere: roundId } = facts;
  if (roundId)
    throw new Refusal(
      'round_in_progress',
      `Round ${roundId} at another table must be finished first.`,
      { roundId },
    );
  if (instance.roundId === null) return;
  const inProgress = (detail: string) =>
    new Refusal('round_in_progress', `Round ${round.id} ${detail}.`, { roundId: round.id });
  if (config.terms.mode === 'solo') throw inProgress('must be finished first');
  if (round.players.some((player) => player.playerId === playerId))
    throw inProgress('already has this player’s bet');
  if (round.status !== 'betting' || facts.now >= (round.deadline ?? facts.now))
    throw inProgress('is closed to bets');
}

/** Side bets count, or they would be a way round it. */
function checkSessionCap(bets: readonly SeatBet[], maxBet: number | null): void {
  const over = bets.find((bet) => stakeOf(bet) > (maxBet ?? Infinity));
  if (!over) return;
  const what = over.sideBets?.length ? 'a bet with its side bets' : 'a bet';
  throw new Refusal(
    'invalid_bet',
    `In this session ${what} may be at most ${maxBet}, not ${stakeOf(over)}.`,
  );
}
