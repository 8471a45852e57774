import { leafHashOf } from '../../evidence/leaf';
import type { RecordedEvent } from '../../evidence/record';
import { toHex } from '../../fairness/seeds';
import type { Keyring } from '../../platform/keyring';
import { nodeHashes } from '../../platform/node-hashes';
import type { Staker } from '../../sessions/players';
import type { TakenDebit } from '../../wallet/external/debits';
import { creditFor, type Parcel } from '../../wallet/external/outbox';
import { closingPosting, type Posting, stakePosting } from '../../wallet/postings';
import type { Succession } from '../seeds';
import { macOfLeaf, type QueuedLeaf } from '../stored/queued-leaf.entity';
import { endedRecordOf } from '../stored/record';
import type { RoundPlayerRow } from '../stored/round-player.entity';
import type { RoundRow } from '../stored/round.entity';
import { playerIn, type RoundPlayer } from '../stored/stored-round';
import type { Move } from './move';

export type EventWrite = RecordedEvent & { roundId: string; operatorId: string };

/** The plain rows of one command. Those of a batch are simply put end to end. */
export interface Writes {
  successions: Succession[];
  openedRounds: RoundRow[];
  movedRounds: RoundRow[];
  stakers: Staker[];
  postings: Posting[];
  events: EventWrite[];
  seatedPlayers: RoundPlayerRow[];
  paidPlayers: RoundPlayerRow[];
  appliedDebits: string[];
  credits: Parcel[];
  leaves: Omit<QueuedLeaf, 'fault' | 'acknowledgedAt'>[];
}

export function writesOf(move: Move, debit: TakenDebit | undefined, keyring: Keyring): Writes {
  const { round: before, after, stake, succession } = move;
  const { id: roundId, operatorId, walletId, endedAt } = after;
  // Made first, so that their ids sort before the payouts' of the same millisecond.
  const stakes = stakesOf(move, debit);
  const closings = endedAt ? closingsOf(move) : [];
  const isNew = ({ playerId }: RoundPlayer) => !playerIn(before, playerId);
  const listedAt = endedAt ?? after.startedAt;
  const players = after.players.map((player) => ({ roundId, operatorId, listedAt, ...player }));
  return {
    successions: succession ? [succession] : [],
    openedRounds: succession ? [after] : [],
    movedRounds: succession ? [] : [after],
    stakers: stake ? [stake.staker] : [],
    postings: [...stakes, ...closings],
    events: after.events
      .slice(before.events.length)
      .map((event) => ({ roundId, operatorId, ...event })),
    seatedPlayers: players.filter(isNew),
    paidPlayers: endedAt ? players.filter((player) => !isNew(player)) : [],
    appliedDebits: debit ? [debit.call.transactionId] : [],
    credits: walletId
      ? closings.map((closing) => ({
          ...creditFor(walletId, roundId, closing),
          held: move.holdsCredits,
        }))
      : [],
    leaves: endedAt ? [leafOf(move, keyring)] : [],
  };
}

const occasionOf = ({ after, at }: Move, playerId: string) => ({
  operatorId: after.operatorId,
  playerId,
  currency: after.currency,
  roundId: after.id,
  external: after.walletId !== null,
  at,
});

function stakesOf(move: Move, debit: TakenDebit | undefined): Posting[] {
  if (!move.stake) return [];
  const { staker, kind, amount, key } = move.stake;
  const posting = stakePosting(occasionOf(move, staker.id), kind, amount, key);
  return [
    debit ? { ...posting, id: debit.call.transactionId, externalBalance: debit.balance } : posting,
  ];
}

function closingsOf(move: Move): Posting[] {
  const kind = move.after.status === 'void' ? 'refund' : 'payout';
  return move.after.players.map(({ playerId, staked, paid }) =>
    closingPosting(occasionOf(move, playerId), kind, { staked: staked ?? 0, paid: paid ?? 0 }),
  );
}

function leafOf({ after, pinned, at }: Move, keyring: Keyring) {
  const leafHash = toHex(leafHashOf(nodeHashes, endedRecordOf(after, pinned)));
  const leaf = { operatorId: after.operatorId, roundId: after.id, leafHash };
  return { endedAt: at, mac: macOfLeaf(keyring, leaf), ...leaf };
}
