import type { Secret } from '../../infra/crypto';
import { ago, Installation, sql, type Transaction } from '../../infra/db';

export const MAY_ROTATE = sql`SELECT WHERE has_table_privilege('installation', 'UPDATE')`;

export const noteHolder = (held: Secret[]) => sql`
  INSERT INTO secret_holders (secrets, seen_at) VALUES (${held.map(({ id }) => id).join(' ')}, now())
  ON CONFLICT (secrets) DO UPDATE SET seen_at = excluded.seen_at`;

/** The servers that were running in the last `seconds`, and lack this secret. */
export const holdersWithout = ({ id }: Secret, seconds: number) =>
  sql`SELECT FROM secret_holders WHERE strpos(secrets, ${id}) = 0 AND seen_at > ${ago(seconds)}`;

export const lockInstallation = (tx: Transaction): Promise<Installation> =>
  tx.entities.findOneOrFail(Installation, {
    where: { id: 1 },
    lock: { mode: 'for_no_key_update' },
  });
