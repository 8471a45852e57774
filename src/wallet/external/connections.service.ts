import { Injectable } from '@nestjs/common';
import { v7 as uuidv7 } from 'uuid';
import { found, UnreadableValue } from '../../infra/common';
import { Keyring } from '../../infra/crypto';
import { Database, ORDINARY, queued, RestoreGuard } from '../../infra/db';
import { ChangesService } from '../../operators';
import { ConnectionsRepository } from './connections.repository';
import { boundToOf, type OperatorWallet } from './operator-wallet.entity';
import type { Endpoint } from './protocol';
import { asSecret, bytesOfSecret, newSecret } from './secrets';

interface ConnectOptions {
  moved?: boolean;
  reason?: string;
  /** The operator's own choice of secret, which its wallet can know beforehand. */
  secret?: string;
}

/** Only the command line changes these: a leaked key must not be able to redirect money. */
@Injectable()
export class ConnectionsService {
  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly connections: ConnectionsRepository,
    private readonly changes: ChangesService,
    private readonly guard: RestoreGuard,
  ) {}

  /** Read afresh for each call, so that a new secret or address holds at once on every server. */
  async getEndpoint(operatorId: string, id: string): Promise<Endpoint> {
    const wallet = await this.connections.find(operatorId, id);
    if (!wallet) throw new UnreadableValue(`wallet ${id} is gone`);
    return this.open(wallet);
  }

  async getConnectedEndpoint(operatorId: string): Promise<Endpoint> {
    const wallet = await this.database.transaction(ORDINARY, (tx) =>
      this.connections.findConnected(tx, operatorId),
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
    return this.database.transaction(queued(), async (tx) => {
      const before = await this.connections.disconnect(tx, operatorId);
      const same = moved
        ? found(before, `wallet connected for ${operatorId} that could have moved`)
        : before?.url === url
          ? before
          : await this.connections.findLatestByUrl(tx, operatorId, url);
      const id = same?.id ?? uuidv7();
      const encryptedSecret = this.keyring.encrypt(
        `wallet-secret/${operatorId}`,
        boundToOf({ id, url }),
        bytesOfSecret(secret),
      );
      await this.connections.save(tx, { id, operatorId, url, encryptedSecret, connected: true });
      await this.changes.record(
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
    return this.database.transaction(queued(), async (tx) => {
      const { id, url } = found(
        await this.connections.disconnect(tx, operatorId),
        `wallet connected for ${operatorId}`,
      );
      await this.changes.record(
        tx,
        { operatorId, keyId: null },
        { subject: 'wallet', subjectId: id, action: 'disconnected', reason, before: { url } },
      );
    });
  }

  /** For a copy of the database. Open rounds and owed calls still name old wallets, so every secret is erased. */
  async disconnectAll(operatorId: string, reason: string): Promise<void> {
    const wallet = await this.database.transaction(queued(), async (tx) => {
      await this.connections.eraseSecrets(tx, operatorId);
      return this.connections.findConnected(tx, operatorId);
    });
    if (wallet) await this.disconnect(operatorId, reason);
  }

  /** Every call to a wallet gets its address here, just after a read that has passed the restore guard. */
  private open({ id, operatorId, url, encryptedSecret }: OperatorWallet): Endpoint {
    this.guard.checkNotHalted();
    const secret = this.keyring.decrypt(
      `wallet-secret/${operatorId}`,
      boundToOf({ id, url }),
      encryptedSecret,
    );
    if (!secret)
      throw new UnreadableValue(
        `the address or secret of wallet ${id} was edited or erased: connect it again`,
      );
    return { url, secret: asSecret(secret) };
  }
}
