import { Entity, ForeignKey, Index } from 'typeorm';
import {
  HexColumn,
  NameColumn,
  nullable,
  primary,
  TextColumn,
  TimeColumn,
  UuidColumn,
} from '../platform/database/columns';
import type { Time } from '../platform/time';
import type { KeyRole } from './caller';
import { Operator } from './operator.entity';

@Entity('api_keys')
@Index('api_keys_by_hash', ['hash'], { unique: true })
@ForeignKey(() => Operator, ['operatorId'], ['id'], { name: 'api_keys_operator' })
export class ApiKey {
  @UuidColumn(primary) id!: string;
  @NameColumn() operatorId!: string;
  @TextColumn() role!: KeyRole;
  @HexColumn() hash!: string;
  @TimeColumn() createdAt!: Time;
  @TimeColumn(nullable) revokedAt!: Time | null;
}
