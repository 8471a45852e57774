import { Injectable } from '@nestjs/common';
import {
  changingExactly,
  Database,
  Loader,
  type Reader,
  RowSet,
  snakeCase,
  sortedBy,
  type Sql,
  sql,
  verbatim,
} from '../infra/db';
import { openInstances } from './round-sql';
import type { LastBets } from './stored/last-bets.entity';
import {
  type InstanceKey,
  type SignedInstance,
  STATE_COLUMNS,
} from './stored/table-instance.entity';

const NAMES = [...Object.keys(STATE_COLUMNS), 'mac'].map(snakeCase);
const LENIENT: Record<string, string | undefined> = {
  started_at: "p.started_at BETWEEN 'epoch' AND '9999-01-01Z'",
  deadline: "p.deadline BETWEEN 'epoch' AND '9999-01-01Z'",
  staked: 'p.staked BETWEEN 0 AND 9007199254740991',
};

/** The columns of a `SignedInstance`, from `places p`. A value that was edited beyond reading comes as null, and so fails the MAC. */
export const INSTANCE_COLUMNS = verbatim(
  ['operator_id', ...NAMES]
    .map((name) =>
      LENIENT[name] ? `CASE WHEN ${LENIENT[name]} THEN p.${name} END AS ${name}` : `p.${name}`,
    )
    .join(', '),
);

const instancesOf = (operatorId: string) =>
  sql<SignedInstance>`SELECT ${INSTANCE_COLUMNS} FROM places p WHERE operator_id = ${operatorId}`;

const INSTANCES = new RowSet<Omit<SignedInstance, 'operatorId'>>({ ...STATE_COLUMNS, mac: 'hex' });
const CHANGED = NAMES.filter((name) => name !== 'player_id' && name !== 'table_id');
const SET = verbatim(CHANGED.map((name) => `${name} = excluded.${name}`).join(', '));

/** A server looks at an open round this often, whatever its deadline. */
export const NEXT_LOOK = sql`now() + interval '5 minutes'`;

/**
 * A conflict if another command has moved any of them since it was read, so a seed is dealt once.
 * The rows are all there. An upsert finds each by its key, in this order, where a join might scan.
 */
export const saveInstances = (operatorId: string, instances: SignedInstance[]): Sql =>
  changingExactly(
    instances.length,
    sql`INSERT INTO places AS p (operator_id, wake_at, ${INSTANCES.columns})
        SELECT ${operatorId}, least(deadline, ${NEXT_LOOK}), *
        FROM ${INSTANCES.select(sortedBy(instances, ({ playerId, tableId }) => `${tableId} ${playerId}`))} moved
        ON CONFLICT (operator_id, player_id, table_id) DO UPDATE SET ${SET}, wake_at = least(p.wake_at, excluded.wake_at)
        WHERE p.version = excluded.version - 1`,
  );

type Bets = Omit<LastBets, 'operatorId'>;

const BETS = new RowSet<Bets>({ playerId: 'text', tableId: 'text', bets: 'json' });

export const noteBets = (operatorId: string, bets: Bets[]): Sql => sql`
  ${BETS.insertFor(operatorId, 'last_bets', bets)}
  ON CONFLICT (operator_id, player_id, table_id) DO UPDATE SET bets = excluded.bets`;

@Injectable()
export class InstancesRepository {
  private readonly byKey: Loader<Omit<InstanceKey, 'operatorId'>, SignedInstance>;

  constructor(database: Database) {
    this.byKey = new Loader(
      database,
      { playerId: 'text', tableId: 'text' },
      (operatorId) =>
        sql`${instancesOf(operatorId)} AND (p.player_id, p.table_id) = (asked.player_id, asked.table_id)`,
    );
  }

  find(key: InstanceKey): Promise<SignedInstance | null> {
    return this.byKey.find(key.operatorId, key);
  }
}

/** It does nothing if the instance exists. */
export async function addInstance(tx: Reader, instance: SignedInstance): Promise<void> {
  await tx.rows(
    sql`${INSTANCES.insertFor(instance.operatorId, 'places', [instance])} ON CONFLICT DO NOTHING`,
  );
}

/** The instances of the operator's open rounds, or of just one. */
export function findOpenInstances(
  database: Database,
  operatorId: string,
  roundId?: string,
): Promise<(InstanceKey & { roundId: string })[]> {
  return database.rows(sql<InstanceKey & { roundId: string }>`
    SELECT operator_id, player_id, table_id, round_id FROM ${openInstances(operatorId)}
    ${roundId ? sql`AND round_id = ${roundId}` : sql``}`);
}

/** The next in key order, locked. */
export function lockInstancesAfter(
  tx: Reader,
  { operatorId, playerId, tableId }: InstanceKey,
  count: number,
): Promise<SignedInstance[]> {
  return tx.rows(sql<SignedInstance>`${instancesOf(operatorId)} AND (player_id, table_id) > (${playerId}, ${tableId})
                                    ORDER BY player_id, table_id LIMIT ${count} FOR NO KEY UPDATE`);
}

export function lockInstance(
  tx: Reader,
  { operatorId, playerId, tableId }: InstanceKey,
): Promise<SignedInstance[]> {
  return tx.rows(
    sql<SignedInstance>`${instancesOf(operatorId)} AND (player_id, table_id) = (${playerId}, ${tableId}) FOR NO KEY UPDATE`,
  );
}
