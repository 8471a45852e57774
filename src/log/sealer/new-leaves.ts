import {
  type BookEntry,
  canonicalJson,
  type Frontier,
  hashOfLeafText,
  type LogName,
  toBase64,
} from '../../evidence';
import { secondsBetween, type Time } from '../../infra/common';
import { nodeHashes } from '../../infra/crypto';
import type { BookLeaf } from '../book-leaf.entity';
import type { LogLeaf } from '../log-leaf.entity';
import { appendLeaf } from '../stored-tree';
import type { Marks, WaitingEntry, WaitingRound } from './sealer.repository';

// What one visit of the sealer adds to an operator's two logs.

/** Often enough to bound what a verifier must hold, and seldom enough to be no leaf for each round. */
const MARK_SECONDS = 60;

export interface SealingBatch {
  operatorId: string;
  now: Time;
  trees: Record<LogName, Frontier>;
  rounds: WaitingRound[];
  entries: WaitingEntry[];
  marks: Marks | null;
  /** Nothing is left in either queue, so the logs will stand at one moment. */
  isComplete: boolean;
  /** Somebody is about to read the books. */
  wantsMark: boolean;
}

/** It grows the visit's trees. */
export function newLeavesOf(visit: SealingBatch): {
  rounds: LogLeaf[];
  books: BookLeaf[];
  marks: Marks;
} {
  const { operatorId, now: at, trees } = visit;
  const { markedRounds = 0, markedEntries = 0, markedAt = at, outside = false } = visit.marks ?? {};
  const marks = { markedRounds, markedEntries, markedAt, outside };
  const books: BookLeaf[] = [];
  const append = (entry: string, queuedAs: string | null) =>
    books.push({
      operatorId,
      queuedAs,
      entry,
      ...appendLeaf(trees.books, hashOfLeafText(nodeHashes, entry)),
    });
  const note = (entry: BookEntry) => append(canonicalJson(entry), null);

  for (const { id, entry } of visit.entries) append(entry, id);
  const rounds = visit.rounds.map(({ roundId, leafHash, outside }) => {
    if (outside !== null && outside !== marks.outside) {
      note({ type: 'wallet_use', at, fromIndex: trees.rounds.size, outside });
      marks.outside = outside;
    }
    return { operatorId, roundId, ...appendLeaf(trees.rounds, Buffer.from(leafHash, 'hex')) };
  });

  const { size } = trees.rounds;
  const hasNews = size > markedRounds || trees.books.size > markedEntries;
  const isDue = visit.wantsMark || Math.abs(secondsBetween(markedAt, at)) >= MARK_SECONDS;
  if (visit.isComplete && hasNews && isDue) {
    note({ type: 'rounds', at, size, rootHash: toBase64(trees.rounds.root()) });
    Object.assign(marks, { markedRounds: size, markedEntries: trees.books.size, markedAt: at });
  }
  return { rounds, books, marks };
}
