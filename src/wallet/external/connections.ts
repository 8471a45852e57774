import { Injectable } from '@nestjs/common';
import { v7 as uuidv7 } from 'uuid';
import { recordChange } from '../../access/changes';
import { Database, type Transaction } from '../../platform/database/database';
import { Lookup } from '../../platform/database/lookup';
import { type Sql, sql, verbatim } from '../../platform/database/sql';
import { Keyring } from '../../platform/keyring';
import { PLAY_MONEY } from '../../platform/money';
import { found } from '../../platform/refusal';
import { OperatorWallet } from './operator-wallet.entity';
import type { Endpoint } from './protocol';
import { asSecret, bytesOfSecret, newSecret } from './secrets';

/** The id of the wallet that new rounds use, or null for the built-in one. Takes column names. */
export const connectedWallet = (operatorId: string, currency: string): Sql =>
  verbatim(`(SELECT c.id FROM operator_wallets c
             WHERE c.operator_id = ${operatorId} AND c.connected AND ${currency} <> '${PLAY_MONEY}')`);

interface ConnectOptions {
  moved?: boolean;
  reason?: string;
  /** The operator's own choice of secret, which its wallet can know beforehand. */
  secret?: string;
}

/** Only the command line changes these: a leaked key must not be able to redirect money. */
@Injectable()
export class Connections {
  private readonly byId: Lookup<{ id: string }, OperatorWallet>;

  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
  ) {
    this.byId = new Lookup(
      database,
      { id: 'uuid' },
      sql`SELECT * FROM operator_wallets WHERE id = asked.id`,
    );
  }

  /** Read afresh for each call, so that a new secret or address holds at once on every server. */
  async endpointOf(operatorId: string, id: string): Promise<Endpoint> {
    return this.open(found(await this.byId.find(operatorId, { id }), `wallet ${id}`));
  }

  async connectedEndpoint(operatorId: string): Promise<Endpoint> {
    const wallet = await this.database.entities((entities) =>
      entities.findOneBy(OperatorWallet, { operatorId, connected: true }),
    );
    return this.open(found(wallet, `wallet connected for ${operatorId}`));
  }

  /**
   * Gives the signing secret. A known URL is the same wallet, and so is any URL when it has
   * `moved`: calls that are still owed then go to the new address.
   */
  connect(
    operatorId: string,
    url: string,
    { moved = false, reason, secret = newSecret() }: ConnectOptions,
  ): Promise<string> {
    return this.database.transaction(async (tx) => {
      const before = await release(tx, operatorId);
      const same = moved
        ? found(before, `wallet connected for ${operatorId} that could have moved`)
        : before?.url === url
          ? before
          : await tx.entities.findOne(OperatorWallet, {
              where: { operatorId, url },
              order: { id: 'DESC' },
            });
      const id = same?.id ?? uuidv7();
      const encryptedSecret = this.keyring.encrypt(
        `wallet-secret/${operatorId}`,
        id,
        bytesOfSecret(secret),
      );
      await tx.entities.upsert(
        OperatorWallet,
        { id, operatorId, url, encryptedSecret, connected: true },
        ['id'],
      );
      await recordChange(
        tx,
        { operatorId, keyId: null },
        {
          subject: 'wallet',
          subjectId: id,
          action: 'connected',
          reason,
          before: before && { url: before.url },
          after: { url },
        },
      );
      return secret;
    });
  }

  disconnect(operatorId: string, reason?: string): Promise<void> {
    return this.database.transaction(async (tx) => {
      const { id, url } = found(
        await release(tx, operatorId),
        `wallet connected for ${operatorId}`,
      );
      await recordChange(
        tx,
        { operatorId, keyId: null },
        { subject: 'wallet', subjectId: id, action: 'disconnected', reason, before: { url } },
      );
    });
  }

  private open({ id, operatorId, url, encryptedSecret }: OperatorWallet): Endpoint {
    const secret = this.keyring.decrypt(`wallet-secret/${operatorId}`, id, encryptedSecret);
    if (!secret) throw new Error(`the secret of wallet ${id} was edited`);
    return { url, secret: asSecret(secret) };
  }
}

async function release(tx: Transaction, operatorId: string): Promise<OperatorWallet | undefined> {
  const [operator] = await tx.rows(
    sql`SELECT id FROM operators WHERE id = ${operatorId} FOR NO KEY UPDATE`,
  );
  found(operator, `operator ${operatorId}`);
  const [wallet] = await tx.rows(sql<OperatorWallet>`
    UPDATE operator_wallets SET connected = false
    WHERE operator_id = ${operatorId} AND connected RETURNING *`);
  return wallet;
}
