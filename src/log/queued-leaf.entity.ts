import { Entity, Index } from 'typeorm';
import type { Time } from '../infra/common';
import type { MacInput } from '../infra/crypto';
import { HexColumn, NameColumn, primary, TimeColumn, UuidColumn } from '../infra/db';
import { QueuedRow } from './queued-row';

/** An ended round's hash, waiting for the sealer to give it a place in the log. */
@Entity('seal_queue')
@Index('seal_queue_waiting', ['operatorId', 'endedAt'], { where: 'refusal IS NULL' })
export class QueuedLeaf extends QueuedRow {
  @UuidColumn(primary) roundId!: string;
  @NameColumn(primary) operatorId!: string;
  @TimeColumn() endedAt!: Time;
  @HexColumn() leafHash!: string;
}

/** Only a server can make this MAC, so the sealer never signs a hash that someone else put in the database. */
export const LEAF_MAC: MacInput<Pick<QueuedLeaf, 'operatorId' | 'roundId' | 'leafHash'>> = (
  leaf,
) => [`leaf/${leaf.operatorId}`, `${leaf.roundId} ${leaf.leafHash}`];
