import { type BookEntry, leafHashOf } from '../../evidence';
import { betsOn, isStake } from '../../game/engine';
import { toHex } from '../../game/fairness';
import { type Keyring, nodeHashes } from '../../infra/crypto';
import type { Sql } from '../../infra/db';
import { LEAF_MAC, queuedAs, queueEntries } from '../../log';
import { changeMade, insertChanges, renewSessions } from '../../operators';
import { changeUsages, claimStakers, saveUsages, sharesOf } from '../../players';
import {
  answered,
  applyDebits,
  closingPosting,
  post,
  queueCredits,
  requireTimely,
  stakePosting,
  type TakenDebit,
} from '../../wallet';
import type { InPlay, Outcome } from '../decide/situation';
import { noteBets, saveInstances } from '../instances.repository';
import { insertRounds, queueLeaves } from '../stored/ended-rounds';
import { linesOf } from '../stored/event-lines';
import { endedRecordOf } from '../stored/record';
import {
  idleInstance,
  packPlayers,
  playerIn,
  type RoundPlayer,
  seatsOf,
  type StoredRound,
  totalsOfPlayer,
} from '../stored/stored-round';
import { type InstanceState, signInstance } from '../stored/table-instance.entity';
import { addSessionLosses } from './session-losses';
import type { Command } from './situations.service';

/** One statement for each kind of row, in the order in which every transaction takes its locks. */
const STATEMENTS = {
  times: requireTimely,
  instances: saveInstances,
  stakers: claimStakers,
  postings: post,
  freshUsages: saveUsages,
  usageChanges: changeUsages,
  lastBets: noteBets,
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

/** The plain rows of one command. Those of a batch are simply put end to end. */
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
  command: Command,
  situation: InPlay,
  move: Outcome,
  debit: TakenDebit | undefined,
  keyring: Keyring,
): Writes {
  const { round } = move;
  const events = `${situation.instance.events}${linesOf(round.events, situation.round.events.length)}`;
  const instance = placeAfter(situation.instance, move, events);
  const writes: Writes = {
    instances: [signInstance(keyring, instance)],
  };
  if (move.stake ?? round.endedAt) writes.times = [situation.at];
  if (command.sender && situation.reading.needsRenewal)
    writes.sessions = [command.sender.sessionId];
  // The stake first, so that its id sorts before the payout's of the same millisecond.
  addStake(writes, command, situation, move, debit);
  addEntries(writes, situation, move, keyring);
  if (!round.endedAt) return writes;

  const { operatorId, id: roundId, endedAt, gameId, tableId } = round;
  const kind = round.status === 'void' ? 'refund' : 'payout';
  const closings = round.players.map((player) =>
    closingPosting(headingOf(situation, player.playerId), kind, totalsOfPlayer(round, player)),
  );
  const leafHash = toHex(leafHashOf(nodeHashes, endedRecordOf(round, situation.config)));
  writes.postings = [...(writes.postings ?? []), ...closings];
  addReturns(writes, round);
  writes.endedRounds = [{ ...round, endedAt, players: packPlayers(round.players), events }];
  writes.leaves = [
    {
      roundId,
      endedAt,
      leafHash,
      mac: keyring.computeMac(LEAF_MAC, { operatorId, roundId, leafHash }),
    },
  ];
  writes.credits = situation.provider
    .creditsFor(closings, (playerId) => ({
      sessionId: playerIn(round, playerId)?.sessionId,
      gameId,
      tableId,
    }))
    .map((credit) => ({ ...credit, held: command.holdsCredits }));
  return writes;
}

function addEntries(
  writes: Writes,
  { round, at }: InPlay,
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

function placeAfter(
  before: InstanceState,
  { round, renewed }: Outcome,
  events: string,
): InstanceState {
  const instance = idleInstance(before);
  instance.version += 1;
  if (round.endedAt) return instance;
  instance.roundId = round.id;
  instance.tableVersion = round.tableVersion;
  instance.gameId = round.gameId;
  instance.currency = round.currency;
  instance.walletId = round.walletId;
  instance.status = round.status;
  instance.startedAt = round.startedAt;
  instance.deadline = round.deadline;
  instance.renewed = renewed;
  instance.staked = round.staked;
  instance.serverSeedHash = round.serverSeedHash;
  instance.encryptedSeed = before.encryptedSeed;
  instance.players = packPlayers(round.players);
  instance.events = events;
  return instance;
}

const headingOf = ({ round, provider, at }: InPlay, playerId: string) => ({
  operatorId: round.operatorId,
  playerId,
  currency: round.currency,
  roundId: round.id,
  external: provider.external,
  at,
});

function addStake(
  writes: Writes,
  { key }: Command,
  situation: InPlay,
  { round, stake }: Outcome,
  debit?: TakenDebit,
): void {
  if (!stake) return;
  const { reading, at, usages, fresh } = situation;
  const {
    by: { playerId, tableId, sessionId },
    kind,
    amount,
  } = stake;
  const posting = stakePosting(headingOf(situation, playerId), kind, amount, key);
  const lastBetAt = kind === 'bet' ? reading.now : reading.lastBetAt;
  writes.stakers = [{ id: playerId, version: reading.playerVersion, lastBetAt }];
  writes.postings = [
    debit ? { ...posting, id: debit.call.transactionId, externalBalance: debit.balance } : posting,
  ];
  if (debit) writes.appliedDebits = [answered(debit)];
  if (usages.length > 0) {
    writes.freshUsages = fresh.map((usage) => ({ playerId, ...usage }));
    writes.usageChanges = [
      { playerId, currency: round.currency, stakedAt: at, staked: amount, paid: 0 },
    ];
  }
  writes.sessionLosses = [{ sessionId, amount }];
  if (kind !== 'bet') return;
  const bets = betsOn(round.events, seatsOf(round, playerId));
  if (JSON.stringify(bets) !== JSON.stringify(reading.lastBets))
    writes.lastBets = [{ playerId, tableId, bets }];
}

/** What came back for each of a player's stakes: its share of the payout, or in a void round itself. */
function closedStakes(
  { events }: StoredRound,
  { playerId, sessionId, seats, paid = 0 }: RoundPlayer,
) {
  if (paid === 0) return [];
  const stakes = events.flatMap((event) =>
    isStake(event) && event.amount > 0 && seats.includes(event.seat) ? event : [],
  );
  const shares = sharesOf(
    paid,
    stakes.map(({ amount }) => amount),
  );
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
    // Whether or not they had limits when this was read: another table may be counting theirs now.
    (writes.usageChanges ??= []).push({ playerId, currency, stakedAt, staked, paid });
    (writes.sessionLosses ??= []).push({ sessionId, amount: -amount });
  }
}
