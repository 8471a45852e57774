import { Entity, ForeignKey } from 'typeorm';
import { canonicalJson } from '../evidence';
import type { Rules } from '../game/engine';
import type { Time } from '../infra/common';
import type { MacInput } from '../infra/crypto';
import {
  HexColumn,
  IntColumn,
  JsonColumn,
  NameColumn,
  primary,
  TextColumn,
  TimeColumn,
} from '../infra/db';
import { Operator } from '../operators';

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

export const GAME_MAC: MacInput<Omit<CustomGame, 'createdAt' | 'mac'>> = (game) => {
  const { operatorId, id, name, rules, seats } = game;
  return [`game/${operatorId}`, canonicalJson({ operatorId, id, name, rules, seats })];
};
