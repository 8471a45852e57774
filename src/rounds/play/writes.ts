import { type BookEntry, leafHashOf } from '../../evidence';
import { betsOn, cashIn, freeChipsIn, isStake } from '../../game/engine';
import { toHex } from '../../game/fairness';
import { type Keyring, nodeHashes } from '../../infra/crypto';
import type { Sql } from '../../infra/db';
import { LEAF_MAC, queuedAs, queueEntries } from '../../log';
import { changeMade, insertChanges, renewSessions } from '../../operators';
import { changeUsages, claimStakers, saveUsages, sharesOf } from '../../players';
import { closeChips, playChips } from '../../promotions';
import {
  answerTo,
  applyDebits,
  closingPosting,
  post,
  queueCredits,
  requireTimely,
  stakePosting,
  type TakenDebit,
} from '../../wallet';
import type { Outcome } from '../decide/command';
import type { PlayState } from '../decide/play-state';
import { noteBets, saveInstances } from '../instances.repository';
import { insertRounds, queueLeaves } from '../stored/ended-rounds';
import { linesOf } from '../stored/event-lines';
import { endedRecordOf } from '../stored/record';
import {
  nextInstance,
  packPlayers,
  type RoundPlayer,
  seatsOf,
  type StoredRound,
  totalsOfPlayer,
} from '../stored/stored-round';
import { type Commitment, signInstance } from '../stored/table-instance.entity';
import { packWagers } from '../stored/wager-lines';
import { addSessionLosses } from './session-losses';
import { bonusStakedBy, creditDetailsOf, debitsAfter } from './wallet-calls';

/** One statement for each kind of row, in the order in which every transaction takes its locks. */
const STATEMENTS = {
  times: requireTimely,
  instances: saveInstances,
  stakers: claimStakers,
  postings: post,
  freshUsages: saveUsages,
  usageChanges: changeUsages,
  lastBets: noteBets,
  playedChips: playChips,
  closedChips: closeChips,
  endedRounds: insertRounds,
  leaves: queueLeaves,
  appliedDebits: applyDebits,
  credits: queueCredits,
  changes: insertChanges,
  bookEntries: queueEntries,
  sessionLosses: addSessionLosses,
  sessions: renewSessions,
};

type Rows = keyof typeof STATEMENTS;

/** The rows that one command writes. A batch joins the rows of its commands. */
export type Writes = { [Name in Rows]?: Parameters<(typeof STATEMENTS)[Name]>[1] };

const NAMES = Object.keys(STATEMENTS) as Rows[];

export function statementsFor(operatorId: string, batch: Writes[]): Sql[] {
  return NAMES.flatMap((name) => {
    const rows: unknown[] = [];
    for (const writes of batch) rows.push(...(writes[name] ?? []));
    return rows.length > 0 ? [STATEMENTS[name](operatorId, rows as never[])] : [];
  });
}

export function writesOf(
  state: PlayState,
  outcome: Outcome,
  next: Commitment,
  debit: TakenDebit | undefined,
  keyring: Keyring,
): Writes {
  const [{ instance }, { round, renewed }] = [state, outcome];
  const events = `${instance.events ?? ''}${linesOf(round.events, state.round.events.length)}`;
  const encryptedSeed = instance.encryptedSeed ?? instance.nextEncryptedSeed;
  const after = nextInstance(
    instance,
    next,
    round.endedAt ? {} : { round, renewed, encryptedSeed, events },
  );
  after.format = round.format;
  const writes: Writes = { instances: [signInstance(keyring, after)] };
  if (outcome.stake ?? round.endedAt) writes.times = [state.at];

  // The stake comes first, so that its id sorts before the id of a payout in the same millisecond.
  addStake(writes, state, outcome, debit);
  addEntries(writes, state, outcome, keyring);
  if (!round.endedAt) return writes;

  const { operatorId, id: roundId, endedAt } = round;
  const debits = debitsAfter(state, debit);
  const wagers = packWagers(round, (playerId) => bonusStakedBy(debits, playerId));
  const kind = round.status === 'void' ? 'refund' : 'payout';
  const closings = round.players.map((player) =>
    closingPosting(headerOf(state, player.playerId), kind, totalsOfPlayer(round, player)),
  );
  const leafHash = toHex(leafHashOf(nodeHashes, endedRecordOf(round, state.config)));
  writes.postings = [...(writes.postings ?? []), ...closings];
  addReturns(writes, round);
  writes.closedChips = freeChipsIn(round.events).map((chip) => ({ ...chip, roundId, endedAt }));
  writes.endedRounds = [{ ...round, endedAt, players: packPlayers(round.players), events, wagers }];
  writes.leaves = [
    {
      roundId,
      endedAt,
      leafHash,
      mac: keyring.computeMac(LEAF_MAC, { operatorId, roundId, leafHash }),
    },
  ];
  writes.credits = state.provider
    .creditsFor(closings, (playerId) => creditDetailsOf(round, debits, playerId))
    .map((credit) => ({ ...credit, held: outcome.holdsCredits }));
  return writes;
}

function addEntries(
  writes: Writes,
  { round, at }: PlayState,
  { change, looksEarly }: Outcome,
  keyring: Keyring,
): void {
  const queue = (entry: BookEntry) =>
    (writes.bookEntries = [queuedAs(keyring, round.operatorId, entry)]);
  if (looksEarly) queue({ type: 'clock_step', at, roundId: round.id });
  if (!change) return;
  const made = changeMade(change.keyId, at, change);
  writes.changes = [made];
  queue(made);
}

const headerOf = ({ round, provider, at }: PlayState, playerId: string) => ({
  operatorId: round.operatorId,
  playerId,
  currency: round.currency,
  roundId: round.id,
  external: provider.external,
  at,
});

function addStake(
  writes: Writes,
  state: PlayState,
  { round, stake }: Outcome,
  debit?: TakenDebit,
): void {
  if (!stake) return;
  const { facts, at, usages, freshUsages } = state;
  const {
    by: { playerId, tableId, sessionId },
    kind,
    amount,
    key,
  } = stake;
  const posting = stakePosting(headerOf(state, playerId), kind, amount, key);
  const lastBetAt = kind === 'bet' ? facts.now : facts.lastBetAt;
  writes.stakers = [{ id: playerId, version: facts.playerVersion, lastBetAt }];
  writes.postings = [
    debit
      ? { ...posting, id: debit.call.transactionId, externalBalance: debit.answer.balance }
      : posting,
  ];
  if (debit) writes.appliedDebits = [answerTo(debit, debit.answer)];
  if (usages.length > 0) {
    writes.freshUsages = freshUsages.map((usage) => ({ playerId, ...usage }));
    writes.usageChanges = [
      { playerId, currency: round.currency, stakedAt: at, staked: amount, paid: 0 },
    ];
  }
  writes.sessionLosses = [{ sessionId, amount }];
  if (kind !== 'bet') return;
  const bets = betsOn(round.events, seatsOf(round, playerId));
  const chips = bets.flatMap(({ seat, grantId }) =>
    grantId ? { roundId: round.id, seat, grantId } : [],
  );
  // Rebet would stake cash in place of a chip, so a bet with a chip is not kept for it.
  if (chips.length > 0) writes.playedChips = chips;
  else if (JSON.stringify(bets) !== JSON.stringify(facts.lastBets))
    writes.lastBets = [{ playerId, tableId, bets }];
}

/** Shares a player's payout or refund among the player's stakes. */
function closedStakes(
  { events }: StoredRound,
  { playerId, sessionId, seats, paid = 0 }: RoundPlayer,
) {
  if (paid === 0) return [];
  const stakes = events.flatMap((event) =>
    isStake(event) && event.amount > 0 && seats.includes(event.seat) ? event : [],
  );
  const shares = sharesOf(paid, stakes.map(cashIn));
  return stakes.map((stake, index) => ({
    playerId,
    sessionId: stake.sessionId ?? sessionId,
    stakedAt: stake.at,
    amount: shares[index] ?? 0,
  }));
}

/** A payout counts in the period and session of its stake, and a void takes the stake out again. */
function addReturns(writes: Writes, round: StoredRound): void {
  const { currency } = round;
  for (const { playerId, sessionId, stakedAt, amount } of round.players.flatMap((player) =>
    closedStakes(round, player),
  )) {
    const [staked, paid] = round.status === 'void' ? [-amount, 0] : [0, amount];
    // This is written even for a player who had no limits when the round was read, because limits may have been set since.
    (writes.usageChanges ??= []).push({ playerId, currency, stakedAt, staked, paid });
    (writes.sessionLosses ??= []).push({ sessionId, amount: -amount });
  }
}
