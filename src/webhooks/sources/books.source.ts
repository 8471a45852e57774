import { Injectable } from '@nestjs/common';
import { type BookEntry, hashOfLeafText } from '../../evidence';
import { nodeHashes } from '../../infra/crypto';
import { Database, sql } from '../../infra/db';
import { booksOf, SealedLogService } from '../../log';
import type { Exclusion } from '../../players';
import { playerExcluded, type WebhookEvent } from '../events';
import type { WebhookEventType, WebhookRow } from '../webhook.entity';
import { type EventFinder, type Findings, stalledAt } from './source';

function eventsIn(entry: BookEntry): WebhookEvent[] {
  if (entry.type !== 'change' || entry.subject !== 'player' || entry.action !== 'excluded')
    return [];
  const { id: exclusionId, kind, until } = entry.after as Pick<Exclusion, 'id' | 'kind' | 'until'>;
  return [playerExcluded(entry.at, { playerId: entry.subjectId, exclusionId, kind, until })];
}

/** Finds the exclusions in the sealed books. */
@Injectable()
export class BooksSource implements EventFinder {
  readonly types: WebhookEventType[] = ['player.excluded'];
  readonly hasNews = sql`(SELECT true FROM book_checkpoints WHERE operator_id = w.operator_id AND size > w.next_entry LIMIT 1)`;

  constructor(
    private readonly database: Database,
    private readonly log: SealedLogService,
  ) {}

  async read({ operatorId, nextEntry }: WebhookRow, count: number): Promise<Findings> {
    const log = booksOf(operatorId);
    const { size } = await this.log.checkpoint(log);
    if (size <= nextEntry) return { events: [] };

    const next = Math.min(nextEntry + count, size);
    const rows = await this.database.rows(sql<{ entry: string }>`
      SELECT entry FROM book_leaves WHERE operator_id = ${operatorId} AND index >= ${nextEntry} AND index < ${next} ORDER BY index`);
    const hashes = rows.map(({ entry }) => hashOfLeafText(nodeHashes, entry));
    if (
      rows.length < next - nextEntry ||
      !(await this.log.holdsAll(this.database, log, nextEntry, hashes))
    )
      return stalledAt('the books', nextEntry);

    const events = rows.flatMap(({ entry }) => eventsIn(JSON.parse(entry) as BookEntry));
    return { events, cursors: { nextEntry: next }, hasMore: next < size };
  }
}
