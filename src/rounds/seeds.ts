import { Injectable } from '@nestjs/common';
import { v7 as uuidv7 } from 'uuid';
import { commitmentTo } from '../fairness/seeds';
import type { Transaction } from '../platform/database/database';
import { RowSet, sortedBy } from '../platform/database/row-set';
import { changingExactly, type Sql, sql } from '../platform/database/sql';
import { Keyring } from '../platform/keyring';
import { nodeHashes } from '../platform/node-hashes';
import { freshServerSeed } from '../platform/server-seed';
import type { Commitment, Place } from './stored/commitment.entity';
import type { RoundRow } from './stored/round.entity';

/** A class of its own so that tests can replace it. No setting or route can. */
@Injectable()
export class SeedSource {
  next(): Uint8Array {
    return freshServerSeed();
  }
}

/** A place's next commitment, with the round that used up the one before. */
export type Succession = Commitment & { usedBy: string };

const COLUMNS = {
  operatorId: 'text',
  tableId: 'text',
  holder: 'text',
  roundId: 'uuid',
  serverSeedHash: 'hex',
  encryptedSeed: 'hex',
} as const;
const COMMITMENTS = new RowSet<Commitment>(COLUMNS);
const SUCCESSIONS = new RowSet<Succession>({ ...COLUMNS, usedBy: 'uuid' });

/** A conflict if another round took the seed first, so a seed is dealt once. */
export const succeed = (successions: readonly Succession[]): Sql =>
  changingExactly(
    successions.length,
    sql`UPDATE commitments c
        SET round_id = n.round_id, server_seed_hash = n.server_seed_hash, encrypted_seed = n.encrypted_seed
        FROM ${SUCCESSIONS.of(sortedBy(successions, ({ usedBy }) => usedBy))} n
        WHERE (c.operator_id, c.table_id, c.holder, c.round_id) = (n.operator_id, n.table_id, n.holder, n.used_by)`,
  );

@Injectable()
export class Seeds {
  constructor(
    private readonly source: SeedSource,
    private readonly keyring: Keyring,
  ) {}

  /** The round's id is allotted with its seed, and the seed opens for that id alone. */
  commitAt({ operatorId, tableId, holder }: Place): Commitment {
    const roundId = uuidv7();
    const seed = this.source.next();
    return {
      operatorId,
      tableId,
      holder,
      roundId,
      serverSeedHash: commitmentTo(nodeHashes, seed),
      encryptedSeed: this.keyring.encrypt(`seed/${operatorId}`, roundId, seed),
    };
  }

  /** Null if it is missing or was damaged. */
  seedOf(round: Pick<RoundRow, 'id' | 'operatorId' | 'encryptedSeed'>): Buffer | null {
    return this.keyring.decrypt(`seed/${round.operatorId}`, round.id, round.encryptedSeed);
  }

  async prepare(tx: Transaction, place: Place): Promise<void> {
    await tx.rows(
      sql`${COMMITMENTS.insertInto('commitments', [this.commitAt(place)])} ON CONFLICT DO NOTHING`,
    );
  }

  /** Gives how many there were. */
  async replaceAll(tx: Transaction, operatorId: string): Promise<number> {
    let replaced = 0;
    let after: Omit<Place, 'operatorId'> | undefined = { tableId: '', holder: '' };
    while (after) {
      const old: Commitment[] = await tx.rows(sql<Commitment>`
        SELECT * FROM commitments
        WHERE operator_id = ${operatorId} AND (table_id, holder) > (${after.tableId}, ${after.holder})
        ORDER BY table_id, holder LIMIT 5000 FOR UPDATE`);
      await tx.rows(
        succeed(old.map((place) => ({ ...this.commitAt(place), usedBy: place.roundId }))),
      );
      replaced += old.length;
      after = old.at(-1);
    }
    return replaced;
  }
}
