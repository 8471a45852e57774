import { Entity, ForeignKey } from 'typeorm';
import { Operator } from '../access/operator.entity';
import type { Rules } from '../engine/rules';
import { canonicalJson } from '../evidence/leaf';
import {
  HexColumn,
  IntColumn,
  JsonColumn,
  NameColumn,
  primary,
  TextColumn,
  TimeColumn,
} from '../platform/database/columns';
import type { Covered } from '../platform/keyring';
import type { Time } from '../platform/time';

/** An operator's own game; the built-in ones are in the engine. A game never changes. */
@Entity('games')
@ForeignKey(() => Operator, ['operatorId'], ['id'], { name: 'games_operator' })
export class CustomGame {
  @NameColumn(primary) operatorId!: string;
  @NameColumn(primary) id!: string;
  @TextColumn() name!: string;
  @JsonColumn() rules!: Rules;
  @IntColumn() seats!: number;
  @TimeColumn() createdAt!: Time;
  @HexColumn() mac!: string;
}

export const GAME_MAC: Covered<Omit<CustomGame, 'createdAt' | 'mac'>> = ({
  operatorId,
  id,
  name,
  rules,
  seats,
}) => [`game/${operatorId}`, canonicalJson({ operatorId, id, name, rules, seats })];
