import { Entity, ForeignKey, Index } from 'typeorm';
import { canonicalJson } from '../evidence/leaf';
import {
  HexColumn,
  NameColumn,
  nullable,
  primary,
  TextColumn,
  TimeColumn,
  UuidColumn,
} from '../platform/database/columns';
import type { Covered } from '../platform/keyring';
import type { Time } from '../platform/time';
import type { KeyRole } from './caller';
import { Operator } from './operator.entity';

/** A trigger lets a key be revoked, and refuses every other change. */
@Entity('api_keys')
@Index('api_keys_by_hash', ['keyHash'])
@Index('api_keys_stored_once', ['operatorId', 'keyHash'], { unique: true })
@ForeignKey(() => Operator, ['operatorId'], ['id'], { name: 'api_keys_operator' })
export class ApiKey {
  @UuidColumn(primary) id!: string;
  @NameColumn(primary) operatorId!: string;
  @TextColumn() role!: KeyRole;
  @HexColumn() keyHash!: string;
  @TimeColumn() createdAt!: Time;
  @TimeColumn(nullable) revokedAt!: Time | null;
  @HexColumn() mac!: string;
}

export const KEY_MAC: Covered<Omit<ApiKey, 'createdAt' | 'mac'>> = ({
  id,
  operatorId,
  role,
  keyHash,
  revokedAt,
}) => [`api-key/${operatorId}`, canonicalJson({ id, operatorId, role, keyHash, revokedAt })];
