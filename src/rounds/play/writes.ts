import { type BookEntry, leafHashOf } from '../../evidence';
import { betsOn, isStake } from '../../game/engine';
import { toHex } from '../../game/fairness';
import { type Keyring, nodeHashes } from '../../infra/crypto';
import type { Sql } from '../../infra/db';
import { LEAF_MAC, queuedAs, queueEntries } from '../../log';
import { changeMade, insertChanges, renewSessions } from '../../operators';
import { changeTallies, claimStakers, saveTallies, sharesOf } from '../../players';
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
import type { InPlay, Move } from '../decide/situation';
import { movePlaces, noteBets } from '../instances.repository';
import { insertRounds, queueLeaves } from '../stored/ended-rounds';
import { linesOf } from '../stored/event-lines';
import { endedRecordOf } from '../stored/record';
import {
  idlePlace,
  packPlayers,
  playerIn,
  type RoundPlayer,
  seatsOf,
  type StoredRound,
  takingsOfPlayer,
} from '../stored/stored-round';
import { type PlaceState, signPlace } from '../stored/table-instance.entity';
import { addSessionLosses } from './session-losses';
import type { Command } from './situations.service';

/** One statement for each kind of row, in the order in which every transaction takes its locks. */
const STATEMENTS = {
  times: requireTimely,
  places: movePlaces,
  stakers: claimStakers,
  postings: post,
  freshTallies: saveTallies,
  tallyChanges: changeTallies,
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
  move: Move,
  debit: TakenDebit | undefined,
  keyring: Keyring,
): Writes {
  const { round } = move;
  const events = `${situation.place.events}${linesOf(round.events, situation.round.events.length)}`;
  const place = placeAfter(situation.place, move, events);
  const writes: Writes = {
    places: [signPlace(keyring, place)],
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
    closingPosting(headingOf(situation, player.playerId), kind, takingsOfPlayer(round, player)),
  );
  const leafHash = toHex(leafHashOf(nodeHashes, endedRecordOf(round, situation.pinned)));
  writes.postings = [...(writes.postings ?? []), ...closings];
  addReturns(writes, round);
  writes.endedRounds = [{ ...round, endedAt, players: packPlayers(round.players), events }];
  writes.leaves = [
    { roundId, endedAt, leafHash, mac: keyring.macOf(LEAF_MAC, { operatorId, roundId, leafHash }) },
  ];
  writes.credits = situation.purse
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
  { change, looksEarly }: Move,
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

function placeAfter(before: PlaceState, { round, renewed }: Move, events: string): PlaceState {
  const place = idlePlace(before);
  place.version += 1;
  if (round.endedAt) return place;
  place.roundId = round.id;
  place.tableVersion = round.tableVersion;
  place.gameId = round.gameId;
  place.currency = round.currency;
  place.walletId = round.walletId;
  place.status = round.status;
  place.startedAt = round.startedAt;
  place.deadline = round.deadline;
  place.renewed = renewed;
  place.staked = round.staked;
  place.serverSeedHash = round.serverSeedHash;
  place.encryptedSeed = before.encryptedSeed;
  place.players = packPlayers(round.players);
  place.events = events;
  return place;
}

const headingOf = ({ round, purse, at }: InPlay, playerId: string) => ({
  operatorId: round.operatorId,
  playerId,
  currency: round.currency,
  roundId: round.id,
  external: purse.external,
  at,
});

function addStake(
  writes: Writes,
  { key }: Command,
  situation: InPlay,
  { round, stake }: Move,
  debit?: TakenDebit,
): void {
  if (!stake) return;
  const { reading, at, tallies, fresh } = situation;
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
  if (tallies.length > 0) {
    writes.freshTallies = fresh.map((tally) => ({ playerId, ...tally }));
    writes.tallyChanges = [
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
    (writes.tallyChanges ??= []).push({ playerId, currency, stakedAt, staked, paid });
    (writes.sessionLosses ??= []).push({ sessionId, amount: -amount });
  }
}
