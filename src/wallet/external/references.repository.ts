import { Injectable } from '@nestjs/common';
import { Database, Lookup, sql } from '../../infra/db';

@Injectable()
export class ReferencesRepository {
  private readonly stored: Lookup<{ sessionId: string }, { encryptedReference: string | null }>;

  constructor(database: Database) {
    this.stored = new Lookup(
      database,
      { sessionId: 'uuid' },
      (operatorId) =>
        sql`SELECT encrypted_reference FROM sessions WHERE operator_id = ${operatorId} AND id = asked.session_id`,
    );
  }

  async encryptedOf(operatorId: string, sessionId: string): Promise<string | null> {
    return (await this.stored.find(operatorId, { sessionId }))?.encryptedReference ?? null;
  }
}
