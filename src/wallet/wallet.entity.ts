import { Check, Entity, Index } from 'typeorm';
import type { Time } from '../infra/common';
import { BigIntColumn, forSearches, NameColumn, nullable, primary, TimeColumn } from '../infra/db';

export interface WalletKey {
  operatorId: string;
  playerId: string;
  currency: string;
}

/** The running totals of a player's ledger entries in one currency. */
@Entity('wallets')
@Index('wallets_by_key', ['key', 'operatorId'], { unique: true })
@Index('wallets_by_age', ['operatorId', 'key'], forSearches('key', '1'))
@Index('wallets_by_currency', ['operatorId', 'currency', 'key'], forSearches('key', '1'))
@Index('wallets_by_plain_id', ['plainId', 'operatorId'], { where: 'plain_id IS NOT NULL' })
@Check('wallets_covered', 'balance >= 0')
@Check('wallets_in_play', 'in_play >= 0')
export class Wallet implements WalletKey {
  @NameColumn(primary) operatorId!: string;
  @NameColumn(primary) playerId!: string;
  @NameColumn(primary) currency!: string;
  @BigIntColumn({ default: 0 }) balance!: number;
  @BigIntColumn({ default: 0 }) inPlay!: number;
  @BigIntColumn({ default: 0 }) entries!: number;
  @TimeColumn(nullable) postedAt!: Time | null;
  /** When the balance in the operator's own wallet was last found to differ from that wallet's last answer. */
  @TimeColumn(nullable) balanceChangedAt!: Time | null;
  /** The ledger stores this number in place of the player and currency, to save space. */
  @BigIntColumn({ generated: 'identity', generatedIdentity: 'ALWAYS' })
  key!: number;
  /** Finds a player whose id looks like another. See `storedPlainIdOf`. */
  @NameColumn(nullable) plainId!: string | null;
}
