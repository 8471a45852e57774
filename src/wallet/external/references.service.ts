import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { UnreadableValue } from '../../infra/common';
import { Keyring } from '../../infra/crypto';
import { Database, Loader, sql } from '../../infra/db';

interface Owner {
  operatorId: string;
  sessionId: string;
  playerId: string;
}

/** A wallet may identify the player by the reference alone, so it must not decrypt for another player. */
export const boundTo = ({ sessionId, playerId }: Owner) => `${sessionId} ${playerId}`;

/** The casino's own token for a session. It is stored once, encrypted, and only its wallet gets it back. */
@Injectable()
export class ReferencesService {
  /** A session's reference never changes. An empty string means that the session has none. */
  private readonly known = new LRUCache<string, string>({ max: 10_000 });
  private readonly stored: Loader<{ sessionId: string }, { encryptedReference: string | null }>;

  constructor(
    database: Database,
    private readonly keyring: Keyring,
  ) {
    this.stored = new Loader(
      database,
      { sessionId: 'uuid' },
      (operatorId) =>
        sql`SELECT encrypted_reference FROM sessions WHERE operator_id = ${operatorId} AND id = asked.session_id`,
    );
  }

  encrypt(owner: Owner, reference: string): string {
    const bytes = Buffer.from(reference);
    return this.keyring.encrypt(`reference/${owner.operatorId}`, boundTo(owner), bytes);
  }

  async find(owner: Owner): Promise<string | undefined> {
    const name = `${owner.operatorId} ${boundTo(owner)}`;
    const reference = this.known.get(name) ?? (await this.read(owner));
    this.known.set(name, reference);
    return reference || undefined;
  }

  private async read(owner: Owner): Promise<string> {
    const { operatorId, sessionId } = owner;
    const encrypted = (await this.stored.find(operatorId, { sessionId }))?.encryptedReference;
    if (!encrypted) return '';
    const reference = this.keyring.decrypt(`reference/${operatorId}`, boundTo(owner), encrypted);
    if (!reference) throw new UnreadableValue(`the reference of session ${sessionId} was edited`);
    return reference.toString();
  }
}
