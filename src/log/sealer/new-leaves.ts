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
import { appendLeaf } from '../stored-tree';
import type { Marks, NewLeaves, Waiting } from './sealer.repository';

/** Marks are frequent enough to bound a verifier's memory, and much rarer than rounds. */
const MARK_SECONDS = 60;

/** What one transaction of the sealer adds to an operator's two logs. */
export interface SealingBatch {
  now: Time;
  trees: Record<LogName, Frontier>;
  rounds: Waiting[];
  entries: Waiting[];
  marks: Marks | null;
  /** Nothing is left in either queue, so both logs will be complete up to the same moment. */
  isComplete: boolean;
  /** Somebody is about to read the books. */
  wantsMark: boolean;
}

/** Appends the batch to its trees, with the entries that the sealer writes itself. Returns the rows to store. */
export function appendBatch(batch: SealingBatch): NewLeaves {
  const { now: at, trees } = batch;
  const { markedRounds = 0, markedEntries = 0, markedAt = at, outside = false } = batch.marks ?? {};
  const marks = { markedRounds, markedEntries, markedAt, outside };
  const books: NewLeaves['books'] = [];
  const append = (entry: string, queuedAs: string | null) =>
    books.push({ queuedAs, entry, ...appendLeaf(trees.books, hashOfLeafText(nodeHashes, entry)) });
  const note = (entry: BookEntry) => append(canonicalJson(entry), null);

  for (const { id, content } of batch.entries) append(content, id);
  const rounds = batch.rounds.map(({ id, content, outside }) => {
    if (outside !== null && outside !== marks.outside) {
      note({ type: 'wallet_use', at, fromIndex: trees.rounds.size, outside });
      marks.outside = outside;
    }
    return { roundId: id, ...appendLeaf(trees.rounds, Buffer.from(content, 'hex')) };
  });

  const { size } = trees.rounds;
  const hasGrown = size > markedRounds || trees.books.size > markedEntries;
  const isDue = batch.wantsMark || Math.abs(secondsBetween(markedAt, at)) >= MARK_SECONDS;
  if (batch.isComplete && hasGrown && isDue) {
    note({ type: 'rounds', at, size, rootHash: toBase64(trees.rounds.root()) });
    Object.assign(marks, { markedRounds: size, markedEntries: trees.books.size, markedAt: at });
  }
  return { rounds, books, marks };
}
