import { Injectable } from '@nestjs/common';
import { found, PLAY_MONEY } from '../../infra/common';
import {
  Database,
  Loader,
  only,
  type Reader,
  type Sql,
  sql,
  type Transaction,
} from '../../infra/db';
import { Operator } from '../../operators';
import { OperatorWallet } from './operator-wallet.entity';

/** The id of the wallet that new rounds use, or null for the built-in one. The currency is a value or SQL. */
export const walletInUse = (operatorId: string, currency: unknown): Sql =>
  sql`(SELECT c.id FROM operator_wallets c
       WHERE c.operator_id = ${operatorId} AND c.connected AND ${currency} <> ${PLAY_MONEY})`;

@Injectable()
export class ConnectionsRepository {
  private readonly byId: Loader<{ id: string }, OperatorWallet>;

  constructor(database: Database) {
    this.byId = new Loader(
      database,
      { id: 'uuid' },
      (operatorId) =>
        sql`SELECT * FROM operator_wallets WHERE operator_id = ${operatorId} AND id = asked.id`,
    );
  }

  find(operatorId: string, id: string): Promise<OperatorWallet | null> {
    return this.byId.find(operatorId, { id });
  }

  async findIdInUse(from: Reader, operatorId: string, currency: string): Promise<string | null> {
    return only(
      await from.rows(sql<{ id: string | null }>`SELECT ${walletInUse(operatorId, currency)}`),
    ).id;
  }

  findConnected(tx: Transaction, operatorId: string): Promise<OperatorWallet | null> {
    return tx.repository(OperatorWallet).findOneBy({ operatorId, connected: true });
  }

  findLatestByUrl(
    tx: Transaction,
    operatorId: string,
    url: string,
  ): Promise<OperatorWallet | null> {
    return tx
      .repository(OperatorWallet)
      .findOne({ where: { operatorId, url }, order: { id: 'DESC' } });
  }

  async save(tx: Transaction, wallet: OperatorWallet): Promise<void> {
    await tx.repository(OperatorWallet).upsert(wallet, ['id', 'operatorId']);
  }

  async eraseSecrets(tx: Transaction, operatorId: string): Promise<void> {
    await tx.repository(OperatorWallet).update({ operatorId }, { encryptedSecret: '' });
  }

  /** Gives the wallet that was connected. The operator stays locked, so that two changes cannot cross. */
  async disconnect(tx: Transaction, operatorId: string): Promise<OperatorWallet | null> {
    const lock = { mode: 'for_no_key_update' } as const;
    found(
      await tx.repository(Operator).findOne({ where: { id: operatorId }, lock }),
      `operator ${operatorId}`,
    );
    const wallet = await this.findConnected(tx, operatorId);
    await tx
      .repository(OperatorWallet)
      .update({ operatorId, connected: true }, { connected: false });
    return wallet;
  }
}
