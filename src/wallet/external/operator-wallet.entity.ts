import { Entity, ForeignKey, Index } from 'typeorm';
import { FlagColumn, HexColumn, NameColumn, primary, TextColumn, UuidColumn } from '../../infra/db';
import { Operator } from '../../operators';

/** A casino's own wallet. The row stays after a disconnect, because rounds that began with it still need it. */
@Entity('operator_wallets')
@Index('operator_wallets_one_connected', ['operatorId'], { unique: true, where: 'connected' })
@ForeignKey(() => Operator, ['operatorId'], ['id'], { name: 'operator_wallets_operator' })
export class OperatorWallet {
  @UuidColumn(primary) id!: string;
  @NameColumn(primary) operatorId!: string;
  @TextColumn() url!: string;
  @HexColumn() encryptedSecret!: string;
  @FlagColumn() connected!: boolean;
}

/** The secret decrypts only with this id and URL, so an edited row cannot send signed calls elsewhere. */
export const boundToOf = ({ id, url }: Pick<OperatorWallet, 'id' | 'url'>): string =>
  `${id} ${url}`;

export type WalletAddress = Pick<OperatorWallet, 'url' | 'encryptedSecret'>;
