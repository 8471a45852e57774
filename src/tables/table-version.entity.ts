import { Entity, ForeignKey } from 'typeorm';
import type { Rules } from '../engine/rules';
import type { Terms } from '../evidence/record';
import {
  HexColumn,
  IntColumn,
  JsonColumn,
  NameColumn,
  primary,
} from '../platform/database/columns';
import { GameTable } from './table.entity';

/** The rules and terms that a round pins. Append-only: a change to a table adds a version. */
@Entity('table_versions')
@ForeignKey(() => GameTable, ['operatorId', 'tableId'], ['operatorId', 'id'], {
  name: 'table_versions_table',
})
export class TableVersion {
  @NameColumn(primary) operatorId!: string;
  @NameColumn(primary) tableId!: string;
  @IntColumn(primary) version!: number;
  @JsonColumn() rules!: Rules;
  @JsonColumn() terms!: Terms;
  /** Covers the table's game and currency too. */
  @HexColumn() mac!: string;
}

export type Pinned = Pick<TableVersion, 'rules' | 'terms'>;
