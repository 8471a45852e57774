import { type SeatBet, stakeOf } from '../../game/engine';
import { Refusal } from '../../infra/common';
import { lossCapIn, paceUnder, type SessionCaller } from '../../operators';
import {
  checkLimits,
  checkNotExcluded,
  checkPace,
  checkReality,
  checkSessionLoss,
  type Excludable,
  type Limit,
  type LimitUsage,
} from '../../players';
import { isHalted, type TableConfig } from '../../tables';
import type { Reading } from '../instances.repository';
import type { PolicyFacts } from '../policy-facts';
import type { NewRound } from '../round-request.dto';
import type { StoredRound } from '../stored/stored-round';
import { seatBets } from './seating';

/** What a bet is judged on, but for the money. A session's `betting` is judged on the same. */
export interface Door {
  reading: Excludable &
    PolicyFacts &
    Pick<
      Reading,
      'now' | 'isTableOpen' | 'realityCheckDueAt' | 'lastBetAt' | 'policy' | 'sessionLost'
    >;
  /** This server's. */
  hasPassedSelfCheck: boolean;
  /** The open round, or without a deadline the next. */
  round: Pick<
    StoredRound,
    'id' | 'currency' | 'status' | 'deadline' | 'players' | 'serverSeedHash'
  >;
  config: TableConfig;
  limits: Limit[];
  usages: LimitUsage[];
}

type Bettor = Pick<SessionCaller, 'playerId' | 'maxBet'>;

/** Refuses the bets, or gives them with their seats and their sum. */
export function admit(
  door: Door,
  by: Bettor,
  request: NewRound,
): { bets: SeatBet[]; amount: number } {
  const { reading, round, config } = door;
  checkNotExcluded(reading, reading.now);
  if (!reading.isTableOpen) throw new Refusal('table_closed', 'The table takes no new bets.');
  checkNotHalted(door);
  checkJoinable(door, by.playerId);
  const bets = seatBets(request.bets, config, round);
  checkSessionCap(bets, by.maxBet);
  if (request.serverSeedHash && request.serverSeedHash !== round.serverSeedHash) {
    throw new Refusal('stale_seed', `The next round is committed to ${round.serverSeedHash}.`);
  }
  checkReality(reading.realityCheckDueAt, reading.now);
  checkPace(reading.lastBetAt, paceUnder(reading.policy, config.terms), reading.now);
  const amount = bets.reduce((sum, bet) => sum + stakeOf(bet), 0);
  checkAffordable(door, amount);
  return { bets, amount };
}

/** By the player's limits and the session's cap, which hold for every further stake too. */
export function checkAffordable({ limits, usages, reading, round }: Door, cost: number): void {
  checkLimits(limits, usages, cost);
  checkSessionLoss(lossCapIn(reading.policy, round.currency), reading.sessionLost ?? 0, cost);
}

function checkNotHalted({ reading, hasPassedSelfCheck }: Door): void {
  const { policy, isLogStopped } = reading;
  if (!isHalted({ haltOnFault: policy?.haltOnFault, isLogStopped, hasPassedSelfCheck })) return;
  const fault = isLogStopped ? 'the logs are stopped' : 'this server has not passed its self-check';
  throw new Refusal('table_closed', `The operator takes no new bets while ${fault}.`);
}

function checkJoinable({ round, config, reading }: Door, playerId: string): void {
  const { openElsewhere: roundId } = reading;
  if (roundId)
    throw new Refusal(
      'round_in_progress',
      `Round ${roundId} at another table must be finished first.`,
      { roundId },
    );
  if (round.deadline === null) return;
  const inProgress = (detail: string) =>
    new Refusal('round_in_progress', `Round ${round.id} ${detail}.`, { roundId: round.id });
  if (config.terms.mode === 'solo') throw inProgress('must be finished first');
  if (round.players.some((player) => player.playerId === playerId))
    throw inProgress('already has this player’s bet');
  if (round.status !== 'betting' || reading.now >= round.deadline)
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
