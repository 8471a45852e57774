import { Injectable } from '@nestjs/common';
import type { RoundRecord } from '../../evidence';
import { Database, sql } from '../../infra/db';
import { roundLogOf, SealedLogService } from '../../log';
import { readSealedRecords } from '../../rounds';
import { roundEnded } from '../events';
import type { WebhookEventType, WebhookRow } from '../webhook.entity';
import { LimitsSource } from './limits.source';
import { type EventFinder, type Findings, stalledAt } from './source';

const paysEnough = ({ status, players }: RoundRecord, minPayout: number | null) =>
  minPayout === null || (status === 'settled' && players.some(({ paid }) => paid >= minPayout));

/** Finds events in the sealed round log, so that play pays nothing for them. */
@Injectable()
export class RoundsSource implements EventFinder {
  readonly types: WebhookEventType[] = ['round.ended', 'limit.reached'];
  readonly hasNews = sql`(SELECT true FROM checkpoints WHERE operator_id = w.operator_id AND size > w.next_round LIMIT 1)`;

  constructor(
    private readonly database: Database,
    private readonly log: SealedLogService,
    private readonly limits: LimitsSource,
  ) {}

  async read(
    { operatorId, nextRound, events: types, minPayout }: WebhookRow,
    count: number,
  ): Promise<Findings> {
    const log = roundLogOf(operatorId);
    const { size } = await this.log.checkpoint(log);
    if (size <= nextRound) return { events: [] };

    const sealed = await readSealedRecords(
      this.database,
      operatorId,
      nextRound,
      Math.min(count, size - nextRound),
    );
    const hashes = sealed.map(({ hash }) => hash);
    if (sealed.length === 0 || !(await this.log.holdsAll(this.database, log, nextRound, hashes)))
      return stalledAt('the round log', nextRound);

    const records = sealed.map(({ record }) => record);
    const events = records.flatMap((record, offset) =>
      types.includes('round.ended') && paysEnough(record, minPayout)
        ? roundEnded(nextRound + offset, record)
        : [],
    );
    if (types.includes('limit.reached'))
      events.push(...(await this.limits.findUsedUp(operatorId, records)));
    const next = nextRound + sealed.length;
    return { events, cursors: { nextRound: next }, hasMore: next < size };
  }
}
