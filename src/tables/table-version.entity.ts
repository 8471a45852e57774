import { Entity, ForeignKey } from 'typeorm';
import { canonicalJson, type Terms } from '../evidence';
import type { Rules } from '../game/engine';
import type { MacInput } from '../infra/crypto';
import { HexColumn, IntColumn, JsonColumn, NameColumn, primary } from '../infra/db';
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
  @HexColumn() mac!: string;
}

export type TableConfig = Pick<TableVersion, 'rules' | 'terms'>;

export type GameAndCurrency = Pick<GameTable, 'gameId' | 'currency'>;

export const VERSION_MAC: MacInput<Omit<TableVersion, 'mac'> & GameAndCurrency> = (row) => {
  const { operatorId, tableId, version, rules, terms, gameId, currency } = row;
  const fields = { operatorId, tableId, version, rules, terms, gameId, currency };
  return [`table-version/${operatorId}`, canonicalJson(fields)];
};
