import { Injectable } from '@nestjs/common';
import { Database, Loader, sql } from '../../infra/db';

@Injectable()
export class ReferencesRepository {
  private readonly stored: Loader<{ sessionId: string }, { encryptedReference: string | null }>;

  constructor(database: Database) {
    this.stored = new Loader(
      database,
      { sessionId: 'uuid' },
      (operatorId) =>
        sql`SELECT encrypted_reference FROM sessions WHERE operator_id = ${operatorId} AND id = asked.session_id`,
    );
  }

  async findEncrypted(operatorId: string, sessionId: string): Promise<string | null> {
    return (await this.stored.find(operatorId, { sessionId }))?.encryptedReference ?? null;
  }
}
