import { Entity, ForeignKey } from 'typeorm';
import type { Terms } from '../evidence';
import type { Time } from '../infra/common';
import {
  IntColumn,
  JsonColumn,
  NameColumn,
  nullable,
  primary,
  TextColumn,
  TimeColumn,
} from '../infra/db';
import { type OpenOrClosed, Operator } from '../operators';
import type { Names } from './names';

@Entity('tables')
@ForeignKey(() => Operator, ['operatorId'], ['id'], { name: 'tables_operator' })
export class GameTable {
  @NameColumn(primary) operatorId!: string;
  @NameColumn(primary) id!: string;
  @NameColumn() gameId!: string;
  @NameColumn() currency!: string;
  @TextColumn() mode!: Terms['mode'];
  @TextColumn() status!: OpenOrClosed;
  /** Which of its `table_versions` new rounds open on. A trigger keeps it from falling. */
  @IntColumn() version!: number;
  /** Null while the chips follow the limits. */
  @JsonColumn(nullable) chips!: number[] | null;
  @JsonColumn() settings!: string[];
  /** Null if the table uses the names of its built-in game. */
  @JsonColumn(nullable) name!: Names | null;
  @TextColumn(nullable) feltColour!: string | null;
  @NameColumn(nullable) themeId!: string | null;
  @TimeColumn() createdAt!: Time;
}
