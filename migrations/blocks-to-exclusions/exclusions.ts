import { v7 as uuidv7 } from 'uuid';
import type { EntryOf } from '../../src/evidence';
import type { Keyring } from '../../src/infra/crypto';
import { asTime, NOW, only, type Reader, RowSet, sql } from '../../src/infra/db';
import { type Queued, queuedAs } from '../../src/log';
import { batchesOf } from '../batches';

interface Block {
  playerId: string;
  until: string | null;
  reason: string;
}

const REASON = 'The upgrade to 2.0.0 turned a block into this exclusion.';

// The columns and the change are spelt out here, so that later code cannot alter them.
const EXCLUSIONS = new RowSet<Block & { id: string; kind: string; createdAt: string }>({
  id: 'uuid',
  playerId: 'text',
  kind: 'text',
  reason: 'text',
  createdAt: 'timestamptz',
  until: 'timestamptz',
});

const CHANGES = new RowSet<Omit<EntryOf<'change'>, 'type' | 'beforeUpgrade'>>({
  id: 'uuid',
  at: 'timestamptz',
  subject: 'text',
  subjectId: 'text',
  action: 'text',
  keyId: 'uuid',
  reason: 'text',
  before: 'json',
  after: 'json',
});

const QUEUED = new RowSet<Queued>({ id: 'uuid', at: 'timestamptz', entry: 'text', mac: 'hex' });

const isBlockedAt = (now: string) => sql`blocked AND coalesce(blocked_until > ${now}, true)`;

/** Each block has the reason of the last change that set the block or moved its end. */
const blocksOf = (operatorId: string, now: string) => sql<Block>`
  SELECT p.id AS player_id, ${asTime('p.blocked_until')} AS until, coalesce(c.reason, ${REASON}) AS reason
  FROM players p LEFT JOIN (
    SELECT DISTINCT ON (subject_id) subject_id, reason FROM changes
    WHERE operator_id = ${operatorId} AND subject = 'player' AND after ->> 'blocked' = 'true'
      AND (before ->> 'blocked', before ->> 'blockedUntil') IS DISTINCT FROM ('true', after ->> 'blockedUntil')
    ORDER BY subject_id, at DESC, id DESC) c ON c.subject_id = p.id
  WHERE p.operator_id = ${operatorId} AND ${isBlockedAt(now)} ORDER BY p.id`;

export async function excludeBlockedPlayers(tx: Reader, keyring: Keyring): Promise<void> {
  const { now } = only(await tx.rows(sql<{ now: string }>`SELECT ${NOW} AS now`));
  const operators = await tx.rows(sql<{ operatorId: string }>`
    SELECT DISTINCT operator_id FROM players WHERE ${isBlockedAt(now)}`);
  for (const { operatorId } of operators) await excludeFor(tx, keyring, operatorId, now);
}

async function excludeFor(
  tx: Reader,
  keyring: Keyring,
  operatorId: string,
  now: string,
): Promise<void> {
  // Changes keep their order when the clock has stepped back.
  const { at } = only(
    await tx.rows(sql<{ at: string }>`
      SELECT greatest(max(at), ${now}) AS at FROM changes WHERE operator_id = ${operatorId}`),
  );
  for await (const blocks of batchesOf(tx, blocksOf(operatorId, now))) {
    const exclusions = blocks.map((block) => ({
      ...block,
      id: uuidv7(),
      kind: 'operator',
      createdAt: now,
    }));
    const changes = exclusions.map(({ playerId, ...exclusion }): EntryOf<'change'> => ({
      type: 'change',
      id: uuidv7(),
      at,
      subject: 'player',
      subjectId: playerId,
      action: 'excluded',
      keyId: null,
      reason: REASON,
      before: null,
      after: { ...exclusion, inForce: true, liftableFrom: now, liftedAt: null },
    }));
    const entries = changes.map((change) => queuedAs(keyring, operatorId, change));
    await tx.rows(EXCLUSIONS.insertFor(operatorId, 'exclusions', exclusions));
    await tx.rows(CHANGES.insertFor(operatorId, 'changes', changes));
    await tx.rows(QUEUED.insertFor(operatorId, 'book_queue', entries));
  }
  await tx.rows(sql`
    UPDATE players p SET version = version + 1, excluded = true, excluded_until = (
      SELECT CASE WHEN count(*) = count(until) THEN max(until) END FROM exclusions
      WHERE operator_id = ${operatorId} AND player_id = p.id)
    WHERE operator_id = ${operatorId} AND ${isBlockedAt(now)}`);
}
