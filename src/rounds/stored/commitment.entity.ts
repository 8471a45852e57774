import { Entity } from 'typeorm';
import { HexColumn, NameColumn, primary, UuidColumn } from '../../platform/database/columns';

/** Where rounds follow one another: a shared table, or one player's place at a solo table. */
export interface Place {
  operatorId: string;
  tableId: string;
  /** The player; empty at a shared table. */
  holder: string;
}

/** The seed of a place's next round, chosen and published before any bet on it. */
@Entity('commitments')
export class Commitment implements Place {
  @NameColumn(primary) operatorId!: string;
  @NameColumn(primary) tableId!: string;
  @NameColumn(primary) holder!: string;
  @UuidColumn() roundId!: string;
  @HexColumn() serverSeedHash!: string;
  @HexColumn() encryptedSeed!: string;
}

export const isShared = ({ holder }: Place): boolean => holder === '';

export const placeOf = (at: {
  operatorId: string;
  tableId: string;
  mode: string;
  playerId: string;
}): Place => ({
  operatorId: at.operatorId,
  tableId: at.tableId,
  holder: at.mode === 'solo' ? at.playerId : '',
});
