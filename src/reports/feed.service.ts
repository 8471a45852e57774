import { Injectable } from '@nestjs/common';
import { leafHashOf, type RoundRecord } from '../evidence';
import { feltAfter } from '../game/engine';
import { toHex } from '../game/fairness';
import { Refusal } from '../infra/common';
import { nodeHashes } from '../infra/crypto';
import { HeavyReads, type RequestContext } from '../infra/http';
import { checkSealed, roundLogOf, SealedLogService } from '../log';
import { endedRecordOf, findSealedRounds, unpack } from '../rounds';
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
      const indexes = Array.from({ length }, (_, offset) => fromIndex + offset);
      const feed: Feed = { items: [], nextIndex: fromIndex };
      for (const row of await findSealedRounds(reader, log.operatorId, indexes)) {
        const record = endedRecordOf(unpack(row), row);
        if (row.index !== feed.nextIndex || toHex(leafHashOf(nodeHashes, record)) !== row.leafHash)
          break;
        feed.items.push(...itemsOf(feed.nextIndex++, record));
      }
      // The feed stops at an edited round. Skipping the round would lose it silently, and sending it would pass the edit on.
      if (length > 0 && feed.nextIndex === fromIndex)
        throw new Refusal(
          'not_sealed',
          `The round at index ${fromIndex} was edited or removed after it was sealed.`,
        );
      return feed;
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
