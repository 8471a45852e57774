import { Injectable } from '@nestjs/common';
import type { Transaction } from '../platform/database/database';
import { RowSet, sortedBy } from '../platform/database/row-set';
import { changingExactly, type Sql, sql } from '../platform/database/sql';
import { Player } from './player.entity';

/** The player as a stake found them, with `lastBetAt` as it leaves them. */
export type Staker = Pick<Player, 'id' | 'version' | 'lastBetAt'>;

const STAKERS = new RowSet<Staker>({ id: 'text', version: 'bigint', lastBetAt: 'timestamptz' });

/** A conflict if any of them has staked, or had their protection changed, since they were read. */
export const claimStakers = (operatorId: string, stakers: readonly Staker[]): Sql =>
  changingExactly(
    stakers.length,
    sql`UPDATE players p SET version = p.version + 1, last_bet_at = s.last_bet_at
        FROM ${STAKERS.of(sortedBy(stakers, ({ id }) => id))} s
        WHERE p.operator_id = ${operatorId} AND (p.id, p.version) = (s.id, s.version)`,
  );

@Injectable()
export class PlayersRepository {
  /** A player exists from first use. */
  async enrol(tx: Transaction, operatorId: string, id: string): Promise<void> {
    await tx.insertIfNew(Player, { operatorId, id });
  }

  find(tx: Transaction, operatorId: string, id: string): Promise<Player | null> {
    return tx.repository(Player).findOneBy({ operatorId, id });
  }

  lock(tx: Transaction, operatorId: string, id: string): Promise<Player> {
    return tx
      .repository(Player)
      .findOneOrFail({ where: { operatorId, id }, lock: { mode: 'for_no_key_update' } });
  }

  /** It raises the version, so that a stake that was judged on the old row is judged again. */
  async save(tx: Transaction, { operatorId, id, version, ...fields }: Player): Promise<void> {
    await tx.repository(Player).update({ operatorId, id }, { ...fields, version: version + 1 });
  }
}
