import { Injectable } from '@nestjs/common';
import type { RoundRecord } from '../../evidence';
import { groupBy, type Time } from '../../infra/common';
import { Database, NOW, sql } from '../../infra/db';
import { limitsLeft, type PlayerLimits, playerLimitsOf, PlayersService } from '../../players';
import { limitReached, type WebhookEvent } from '../events';

interface LimitedWallet {
  playerId: string;
  currency: string;
  limits: PlayerLimits;
  now: Time;
}

/** An open stake counts as lost, and may yet win. So a player with an open round is judged when that round ends. */
const limitedWallets = (operatorId: string, playerIds: string[]) => sql<LimitedWallet>`
  SELECT w.player_id, w.currency, ${NOW} AS now, ${playerLimitsOf(operatorId, sql`w.player_id`, sql`w.currency`)} AS limits
  FROM players p JOIN wallets w ON w.operator_id = ${operatorId} AND w.player_id = p.id
  WHERE p.operator_id = ${operatorId} AND p.id = ANY(${playerIds}) AND limits <> '[]' AND w.in_play = 0`;

/** A front-end offers no bet once a limit is used up, so a refusal alone would miss most limits that are reached. */
@Injectable()
export class LimitsSource {
  constructor(
    private readonly database: Database,
    private readonly players: PlayersService,
  ) {}

  /** Finds the limits that now leave a player less than the smallest bet of a round that the player had in this period. */
  async findUsedUp(operatorId: string, records: RoundRecord[]): Promise<WebhookEvent[]> {
    const played = records.flatMap((record) =>
      record.players.map(({ playerId }) => ({ playerId, record })),
    );
    const playedBy = groupBy(played, ({ playerId }) => playerId);
    const events: WebhookEvent[] = [];
    for (const wallet of await this.database.rows(
      limitedWallets(operatorId, [...playedBy.keys()]),
    )) {
      const { playerId, currency, now } = wallet;
      const rounds = (playedBy.get(playerId) ?? []).flatMap(({ record }) =>
        record.currency === currency ? record : [],
      );
      if (rounds.length === 0) continue;
      const { limits, usages } = await this.players.loadUsage(
        operatorId,
        playerId,
        wallet.limits,
        currency,
        now,
      );
      for (const usage of usages) {
        const minBets = rounds.flatMap(({ endedAt, terms }) =>
          endedAt >= usage.startsAt ? terms.minBet : [],
        );
        for (const limit of limitsLeft(limits, [usage]))
          if (minBets.some((minBet) => limit.remaining < minBet))
            events.push(limitReached(operatorId, { playerId, currency, ...limit }));
      }
    }
    return events;
  }
}
