import type { BookEntry } from './books';
import type { SignedCheckpoint } from './checkpoint';
import type { RoundRecord } from './record';

export const NDJSON = 'application/x-ndjson';

/** Empty for the whole log. */
export interface ExportFilter {
  roundId?: string;
  playerId?: string;
  /** The session placed a bet in the round, or took an action in it. */
  sessionId?: string;
  tableId?: string;
  gameId?: string;
  status?: string;
  /** RFC 3339 instants, matched on `endedAt`: `from` is inclusive and `to` exclusive. */
  from?: string;
  to?: string;
  fromIndex?: number;
}

/** The first line of an export. */
export interface ExportHeader {
  checkpoint: SignedCheckpoint;
  count: number;
  filter: ExportFilter;
  /** The server claims that the checkpoint covers all that was committed before this time. The claim is not signed. */
  sealedBefore?: string;
  /** With `fromIndex` alone: the roots of the complete subtrees before it, largest first. */
  frontier?: string[];
  /** Base64 hashes that lead from an earlier size of the log to `checkpoint`. */
  consistency?: { fromSize: number; proof: string[] };
}

/** Each further line, in log order. */
export interface ExportLine {
  index: number;
  record: RoundRecord;
  /** In a selective export: base64 hashes that lead from this leaf to the header's checkpoint. */
  proof?: string[];
}

export const isPartial = (filter: ExportFilter): boolean =>
  Object.values(filter).some((value) => value !== undefined);

/** A selective export may skip rounds, so each of its lines needs a proof. `fromIndex` alone is not selective. */
export const isSelective = (filter: ExportFilter): boolean =>
  isPartial({ ...filter, fromIndex: undefined });

/** Each further line of an export of the books. */
export interface BookLine {
  index: number;
  entry: BookEntry;
}
