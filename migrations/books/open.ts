import { canonicalJson, Frontier, hashOfLeafText } from '../../src/evidence';
import { toHex } from '../../src/game/fairness';
import { type Keyring, nodeHashes } from '../../src/infra/crypto';
import { asTime, NOW, type Reader, RowSet, type Sql, sql } from '../../src/infra/db';
import { appendLeaf, booksOf, SignerService } from '../../src/log';
import { batchesOf } from '../batches';

interface Opening {
  operatorId: string;
  now: string;
  /** Of the round log. */
  size: number;
  hasHadWallet: boolean;
}

const LEAVES = new RowSet<{
  index: number;
  hashes: string;
  entry: string;
  queuedAs: string | null;
}>({
  queuedAs: 'uuid',
  index: 'bigint',
  hashes: 'hex',
  entry: 'text',
});

/** The entries are spelt out here, so that later code cannot change them. */
function* storedBefore({ operatorId, now, hasHadWallet }: Opening): Generator<Sql> {
  yield sql`
    SELECT json_build_object('type', 'table_version', 'at', ${now}::text, 'tableId', t.id, 'version', v.version,
             'gameId', t.game_id, 'currency', t.currency, 'rules', v.rules, 'terms', v.terms) AS entry
    FROM table_versions v JOIN tables t ON (t.operator_id, t.id) = (v.operator_id, v.table_id)
    WHERE v.operator_id = ${operatorId} ORDER BY t.id, v.version`;
  yield sql`
    SELECT json_build_object('type', 'change', 'at', ${asTime('at')}, 'id', id, 'subject', subject, 'subjectId', subject_id,
             'action', action, 'keyId', key_id, 'reason', reason, 'before', before, 'after', after) AS entry
    FROM changes WHERE operator_id = ${operatorId} ORDER BY at, id`;
  yield sql`
    SELECT json_build_object('type', 'transfer', 'at', ${asTime('e.at')}, 'id', e.id, 'kind', e.kind, 'playerId', w.player_id,
             'currency', w.currency, 'amount', abs(e.amount), 'balance', e.balance_after, 'inPlay', e.in_play_after) AS entry
    FROM ledger e JOIN wallets w ON (w.key, w.operator_id) = (e.wallet_key, e.operator_id)
    WHERE e.operator_id = ${operatorId} AND e.kind IN ('deposit', 'withdrawal') ORDER BY e.at, e.number`;
  if (!hasHadWallet) return;
  yield sql`
    SELECT json_build_object('type', 'wallet_use', 'at', ${now}::text, 'fromIndex', index, 'outside', outside) AS entry
    FROM (SELECT l.index, r.wallet_id IS NOT NULL AS outside,
                 lag(r.wallet_id IS NOT NULL, 1, false) OVER (ORDER BY l.index) AS outside_before
          FROM log_leaves l JOIN rounds r ON (r.id, r.operator_id) = (l.round_id, l.operator_id)
          WHERE l.operator_id = ${operatorId} AND r.currency <> 'FUN') sealed
    WHERE outside <> outside_before ORDER BY index`;
}

export async function openBooks(tx: Reader, keyring: Keyring): Promise<void> {
  const notary = new SignerService(keyring);
  const openings = await tx.rows(sql<Opening>`
    SELECT id AS operator_id, ${NOW} AS now, (SELECT count(*) FROM log_leaves WHERE operator_id = o.id) AS size,
           EXISTS (SELECT FROM operator_wallets WHERE operator_id = o.id) AS has_had_wallet
    FROM operators o`);
  for (const opening of openings) await open(tx, notary, opening);
}

async function open(tx: Reader, notary: SignerService, opening: Opening): Promise<void> {
  const { operatorId, now, size } = opening;
  const tree = Frontier.empty(nodeHashes);
  let outside = false;
  const append = (entries: { type?: string; id?: string; at?: string; size?: number }[]) => {
    const leaves = entries.flatMap((fields) =>
      textOf(fields).map((entry) => ({
        entry,
        queuedAs: (fields.type === 'transfer' && fields.id) || null,
        ...appendLeaf(tree, hashOfLeafText(nodeHashes, entry)),
      })),
    );
    return tx.rows(LEAVES.insertFor(operatorId, 'book_leaves', leaves));
  };

  await append([{ type: 'upgrade', at: now, size }]);
  for (const query of storedBefore(opening)) {
    for await (const rows of batchesOf(
      tx,
      query as Sql<{ entry: { type: string; outside?: boolean } }>,
    )) {
      await append(rows.map(({ entry }) => ({ ...entry, beforeUpgrade: true })));
      outside = rows.at(-1)?.entry.outside ?? outside;
    }
  }
  const root = tree.root();
  const { note } = notary.sign(booksOf(operatorId), { size: tree.size, root });
  await tx.rows(sql`
    INSERT INTO book_checkpoints
    VALUES (${operatorId}, ${tree.size}, decode(${toHex(root)}, 'hex'), ${note}, now(), 0, 0, 'epoch', ${outside})`);
}

/** No server wrote JSON that has no canonical form, so such a row is not vouched for. */
function textOf(entry: object): string[] {
  try {
    return [canonicalJson(entry)];
  } catch {
    return [];
  }
}
