import type { Time } from '../infra/common';
import { HexColumn, nullable, TextColumn, TimeColumn } from '../infra/db';

/** What the queues of both logs store with each row. */
export abstract class QueuedRow {
  @HexColumn() mac!: string;
  /** Why the sealer refused the row. */
  @TextColumn(nullable) refusal!: string | null;
  /** When the host ran `ventuno log acknowledge` for the refusal. */
  @TimeColumn(nullable) acknowledgedAt!: Time | null;
}
