import { Injectable } from '@nestjs/common';
import type { RoundRecord } from '../evidence';
import { feltAfter } from '../game/engine';
import { Refusal } from '../infra/common';
import { HeavyReads, type RequestContext } from '../infra/http';
import { checkSealed, roundLogOf, SealedLogService } from '../log';
import { readSealedRecords } from '../rounds';
import { type Feed, type FeedItem, type FeedQuery, ROUNDS_A_PAGE } from './feed.dto';

/** Pages by the round log's indexes, because they have no gaps and never change. */
@Injectable()
export class FeedService {
  constructor(
    private readonly heavy: HeavyReads,
    private readonly log: SealedLogService,
  ) {}

  page(ctx: RequestContext, { fromIndex = 0, limit = ROUNDS_A_PAGE }: FeedQuery): Promise<Feed> {
    const log = roundLogOf(ctx.operatorId);
    return this.heavy.step(ctx, async (reader) => {
      const { size } = await this.log.checkpoint(log, undefined, reader);
      checkSealed(log, size, fromIndex);
      const length = Math.min(limit, size - fromIndex);
      const sealed = await readSealedRecords(reader, log.operatorId, fromIndex, length);
      if (length > 0 && sealed.length === 0)
        throw new Refusal(
          'not_sealed',
          `The round at index ${fromIndex} was edited or removed after it was sealed.`,
        );
      const items = sealed.flatMap(({ record }, offset) => itemsOf(fromIndex + offset, record));
      return { items, nextIndex: fromIndex + sealed.length };
    });
  }
}

function itemsOf(index: number, record: RoundRecord): FeedItem[] {
  const { id: roundId, tableId, gameId, currency, status, startedAt, endedAt } = record;
  const round = { index, roundId, tableId, gameId, currency, status, startedAt, endedAt };
  const sideBets = feltAfter(record.events).seats.flatMap(({ seat, sideBets: placed }) =>
    placed.map((sideBet) => ({ seat, ...sideBet })),
  );
  return record.players.map(({ playerId, sessionId, seats, staked, paid }) => {
    const own = sideBets.filter(({ seat }) => seats.includes(seat));
    return { ...round, playerId, sessionId, seats, staked, paid, sideBets: own };
  });
}
