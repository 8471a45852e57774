import { Entity, ForeignKey, Index } from 'typeorm';
import { canonicalJson } from '../../evidence';
import type { Time } from '../../infra/common';
import type { MacInput } from '../../infra/crypto';
import {
  HexColumn,
  JsonColumn,
  NameColumn,
  nullable,
  primary,
  TextColumn,
  TimeColumn,
  UuidColumn,
} from '../../infra/db';
import { Operator, partnerAccountOf } from '../operator.entity';
import { type Scope, STORED_ROLE_SCOPES } from './scopes';

/** A trigger lets a key be revoked, and given a new MAC, and refuses every other change. */
@Entity('api_keys')
@Index('api_keys_by_hash', ['keyHash'])
@Index('api_keys_stored_once', ['operatorId', 'keyHash'], { unique: true })
@ForeignKey(() => Operator, ['operatorId'], ['id'], { name: 'api_keys_operator' })
export class ApiKey {
  @UuidColumn(primary) id!: string;
  @NameColumn(primary) operatorId!: string;
  /** Only releases before 2.0.0 stored this. Their MACs cover it. */
  @TextColumn(nullable) role!: keyof typeof STORED_ROLE_SCOPES | null;
  @HexColumn() keyHash!: string;
  @TimeColumn() createdAt!: Time;
  @TimeColumn(nullable) revokedAt!: Time | null;
  @HexColumn() mac!: string;
  @TextColumn(nullable) name!: string | null;
  /** It is null for a key that was stored with only a role. */
  @JsonColumn(nullable) scopes!: Scope[] | null;
  @TimeColumn(nullable) expiresAt!: Time | null;
  /** The partner that holds the key. */
  @NameColumn(nullable) partnerId!: string | null;
}

/**
 * Each of a partner's operators has a copy of each of the partner's keys, with the same id and a useless hash.
 * So sessions, changes and revocations treat a partner's key as any other key.
 */
export const isPartnerCopy = ({ operatorId, partnerId }: ApiKey): boolean =>
  partnerId !== null && operatorId !== partnerAccountOf(partnerId);

/** A key with a role is from before 2.0.0, when the scope `tables` also allowed what `policy` allows. */
export function scopesOf({ scopes, role }: ApiKey): Scope[] {
  if (!role) return scopes ?? [];
  const stored: Scope[] = scopes ?? STORED_ROLE_SCOPES[role];
  return stored.flatMap((scope) => (scope === 'tables' ? [scope, 'policy'] : scope));
}

/** The fields that 1.0.0 lacked are left out when they are null, so that its keys' MACs stay valid. */
export const KEY_MAC: MacInput<Omit<ApiKey, 'createdAt' | 'mac'>> = (key) => {
  const { id, operatorId, role, keyHash, revokedAt } = key;
  const { name, scopes, expiresAt, partnerId } = key;
  const later = Object.entries({ name, scopes, expiresAt, partnerId }).filter(
    ([, value]) => value !== null,
  );
  const fields = { id, operatorId, role, keyHash, revokedAt, ...Object.fromEntries(later) };
  return [`api-key/${operatorId}`, canonicalJson(fields)];
};
