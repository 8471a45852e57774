import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { canonicalJson } from '../evidence/leaf';
import { Database } from '../platform/database/database';
import { UnreadableValue } from '../platform/database/faults';
import { type Pinned, TableVersion } from './table-version.entity';

/** `digest` stands for the rules and terms in an open round's MAC. */
export type PinnedInPlay = Pinned & { digest: string };

interface Pin {
  operatorId: string;
  tableId: string;
  tableVersion: number;
}

/** Versions never change, so play keeps them in memory. The audit always reads the rows. */
@Injectable()
export class TableVersionsService {
  private readonly cache = new LRUCache<string, PinnedInPlay, Pin>({
    max: 10_000,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context }) => this.read(context),
  });

  constructor(private readonly database: Database) {}

  pinnedBy(pin: Pin): Promise<PinnedInPlay> {
    const key = `${pin.operatorId}/${pin.tableId}/${pin.tableVersion}`;
    return this.cache.forceFetch(key, { context: pin });
  }

  private async read({ operatorId, tableId, tableVersion: version }: Pin): Promise<PinnedInPlay> {
    const row = await this.database.entities((entities) =>
      entities.findOneBy(TableVersion, { operatorId, tableId, version }),
    );
    if (!row) throw new UnreadableValue(`version ${version} of table ${tableId} is gone`);
    const { rules, terms } = row;
    return { rules, terms, digest: hash('sha256', canonicalJson({ rules, terms })) };
  }
}
