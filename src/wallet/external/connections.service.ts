import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { v7 as uuidv7 } from 'uuid';
import { found, UnreadableValue } from '../../infra/common';
import { Keyring } from '../../infra/crypto';
import {
  Database,
  Loader,
  ORDINARY,
  queued,
  RestoreGuard,
  sql,
  type Transaction,
} from '../../infra/db';
import { asSecret, bytesOfSecret, type Endpoint, newSecret } from '../../infra/http';
import { type Author, byHost, ChangesService, OperatorsService } from '../../operators';
import { boundToOf, OperatorWallet, type WalletAddress } from './operator-wallet.entity';

interface ConnectOptions {
  moved?: boolean;
  reason?: string;
  /** The operator may choose the secret, so that its wallet can know it in advance. */
  secret?: string;
}

const findConnected = (tx: Transaction, operatorId: string) =>
  tx.repository(OperatorWallet).findOneBy({ operatorId, connected: true });

/** Only the host and a partner connect a wallet, because an operator's leaked key must not be able to redirect money. */
@Injectable()
export class ConnectionsService {
  private readonly byId: Loader<{ id: string }, OperatorWallet>;
  /** By all that the decryption reads, so that a changed row finds nothing here. */
  private readonly opened = new LRUCache<string, Endpoint>({ max: 1000, ttl: 10_000 });

  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly operators: OperatorsService,
    private readonly changes: ChangesService,
    private readonly guard: RestoreGuard,
  ) {
    this.byId = new Loader(
      database,
      { id: 'uuid' },
      (operatorId) =>
        sql`SELECT * FROM operator_wallets WHERE operator_id = ${operatorId} AND id = asked.id`,
    );
  }

  /** This is not cached, so that a new secret or address applies at once on every server. */
  async getEndpoint(operatorId: string, id: string, address?: WalletAddress): Promise<Endpoint> {
    const wallet = address
      ? { id, operatorId, ...address }
      : await this.byId.find(operatorId, { id });
    if (!wallet) throw new UnreadableValue(`wallet ${id} is gone`);
    return this.open(wallet);
  }

  async getConnected(operatorId: string): Promise<OperatorWallet> {
    const wallet = await this.database.transaction(ORDINARY, (tx) => findConnected(tx, operatorId));
    return found(wallet, `wallet connected for ${operatorId}`);
  }

  async getConnectedEndpoint(operatorId: string): Promise<Endpoint> {
    return this.open(await this.getConnected(operatorId));
  }

  /**
   * Returns the signing secret. A known URL reconnects the same wallet. With `moved`, the connected
   * wallet gets the new URL, and calls that are still owed go there.
   */
  connect(
    author: Author,
    url: string,
    { moved = false, reason, secret = newSecret() }: ConnectOptions,
  ): Promise<string> {
    const { operatorId } = author;
    return this.database.transaction(queued(), async (tx) => {
      const wallets = tx.repository(OperatorWallet);
      const before = await this.disconnectIn(tx, operatorId);
      if (moved) found(before, `wallet connected for ${operatorId} that could have moved`);
      const same =
        moved || before?.url === url
          ? before
          : await wallets.findOne({ where: { operatorId, url }, order: { id: 'DESC' } });
      const id = same?.id ?? uuidv7();
      const encryptedSecret = this.keyring.encrypt(
        `wallet-secret/${operatorId}`,
        boundToOf({ id, url }),
        bytesOfSecret(secret),
      );
      const wallet = { id, operatorId, url, encryptedSecret, connected: true };
      await wallets.upsert(wallet, ['id', 'operatorId']);
      await this.changes.record(tx, author, {
        subject: 'wallet',
        subjectId: id,
        action: 'connected',
        reason,
        before: before && { url: before.url },
        after: { url },
      });
      return secret;
    });
  }

  disconnect(author: Author, reason?: string): Promise<void> {
    const { operatorId } = author;
    return this.database.transaction(queued(), async (tx) => {
      const wallet = await this.disconnectIn(tx, operatorId);
      const { id, url } = found(wallet, `wallet connected for ${operatorId}`);
      await this.changes.record(tx, author, {
        subject: 'wallet',
        subjectId: id,
        action: 'disconnected',
        reason,
        before: { url },
      });
    });
  }

  /** For a copy of the database. Open rounds and owed calls still name old wallets, so every secret is erased. */
  async disconnectAll(operatorId: string, reason: string): Promise<void> {
    const wallet = await this.database.transaction(queued(), async (tx) => {
      await tx.repository(OperatorWallet).update({ operatorId }, { encryptedSecret: '' });
      return findConnected(tx, operatorId);
    });
    if (wallet) await this.disconnect(byHost(operatorId), reason);
  }

  /** Returns the wallet that was connected. The operator stays locked, so that two changes cannot cross. */
  private async disconnectIn(tx: Transaction, operatorId: string): Promise<OperatorWallet | null> {
    await this.operators.lock(tx, operatorId);
    const wallet = await findConnected(tx, operatorId);
    if (wallet)
      await tx
        .repository(OperatorWallet)
        .update({ operatorId, id: wallet.id }, { connected: false });
    return wallet;
  }

  /** Every wallet call gets its address here, so this is where a halt after a restore stops all calls. */
  private open(wallet: Omit<OperatorWallet, 'connected'>): Endpoint {
    this.guard.checkNotHalted();
    const { id, operatorId, url, encryptedSecret } = wallet;
    const name = `wallet-secret/${operatorId}` as const;
    const key = `${encryptedSecret} ${name} ${boundToOf(wallet)}`;
    const known = this.opened.get(key);
    if (known) return known;
    const secret = this.keyring.decrypt(name, boundToOf(wallet), encryptedSecret);
    if (secret) {
      const endpoint = { url, secret: asSecret(secret) };
      this.opened.set(key, endpoint);
      return endpoint;
    }
    throw new UnreadableValue(
      `the address or secret of wallet ${id} was edited or erased: connect it again`,
    );
  }
}
