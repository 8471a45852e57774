import { Injectable } from '@nestjs/common';
import { BUILT_IN_GAMES } from '../game/engine';
import { type Reader, sql, type Transaction } from '../infra/db';
import { Keyset, type Page, type PageQuery } from '../infra/http';
import { gameId } from '../infra/validation';
import { CustomGame } from './custom-game.entity';

/** Only a built-in game has no MAC. */
type ListedGame = Omit<CustomGame, 'operatorId' | 'mac'> & { mac: string | null };

@Injectable()
export class GamesRepository {
  find(tx: Transaction, operatorId: string, id: string): Promise<CustomGame | null> {
    return tx.repository(CustomGame).findOneBy({ operatorId, id });
  }

  /** The built-in games count as the oldest, in their own order. TypeORM has no UNION. */
  async page(reader: Reader, operatorId: string, query: PageQuery): Promise<Page<ListedGame>> {
    const keyset = new Keyset(query, gameId);
    const rows = await reader.rows(sql<ListedGame>`
      SELECT * FROM (
        SELECT id, name, rules, seats, created_at, mac FROM games g WHERE g.operator_id = ${operatorId}
        UNION ALL
        SELECT id, name, rules, seats, to_timestamp(-ordinality), NULL FROM ROWS FROM (
          json_to_recordset(${JSON.stringify(BUILT_IN_GAMES)}) AS (id text, name text, rules jsonb, seats int)
        ) WITH ORDINALITY) games
      WHERE true ${keyset.window('created_at', 'id')}`);
    return keyset.page(rows, (game) => [game.createdAt, game.id]);
  }

  async insert(tx: Transaction, game: CustomGame): Promise<void> {
    await tx.repository(CustomGame).insert(game);
  }
}
