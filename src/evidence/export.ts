import type { SignedCheckpoint } from './checkpoint';
import type { RoundRecord } from './record';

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
}

/** The first line of an export. */
export interface ExportHeader {
  checkpoint: SignedCheckpoint;
  count: number;
  filter: ExportFilter;
  /** Base64 hashes that lead from an earlier size of the log to `checkpoint`. */
  consistency?: { fromSize: number; proof: string[] };
}

/** Each further line, in log order. */
export interface ExportLine {
  index: number;
  record: RoundRecord;
  /** In a partial export: base64 hashes that lead from this leaf to the header's checkpoint. */
  proof?: string[];
}

export const isPartial = (filter: ExportFilter): boolean =>
  Object.values(filter).some((value) => value !== undefined);
