import { hash } from 'node:crypto';
import { canonicalJson } from '../../src/evidence';
import type { Keyring } from '../../src/infra/crypto';
import { type Reader, sql, verbatim } from '../../src/infra/db';
import { INSTANCE_MAC, type TableInstance } from '../../src/rounds';
import { type Session, SESSION_MAC } from '../../src/sessions';
import { boundToOf, CALL_MAC, type OperatorWallet, type WalletCall } from '../../src/wallet';
import { batchesOf } from '../batches';
import { asTime } from './copy';

/** Gives what the earlier release stored the MACs of this one, unless it had been edited. */
export async function signAnew(tx: Reader, keyring: Keyring): Promise<void> {
  const id = sql`decode(${keyring.id}, 'hex')`;
  await tx.rows(sql`UPDATE seal_queue SET mac = ${id} || mac`);
  await tx.rows(sql`
    UPDATE places SET next_encrypted_seed = ${id} || next_encrypted_seed, encrypted_seed = ${id} || encrypted_seed`);
  await signPlaces(tx, keyring, await editedOpenRounds(tx, keyring));
  await signSessions(tx, keyring);
  await signOpenCalls(tx, keyring);
  await bindWalletSecrets(tx, keyring);
}

interface OldRound {
  id: string;
  operatorId: string;
  mac: string | null;
  heading: unknown[];
  pinned: object;
  players: unknown[];
  events: unknown[];
}

/** By the MAC that the earlier release kept on an open round. */
async function editedOpenRounds(tx: Reader, keyring: Keyring): Promise<string[]> {
  const open = sql<OldRound>`
    SELECT id, r.operator_id, r.mac, json_build_object('rules', v.rules, 'terms', v.terms) AS pinned,
      json_build_array(id, format, r.table_id, game_id, currency, wallet_id, ${verbatim(asTime('started_at'))},
                       encode(server_seed_hash, 'hex'), encode(next_server_seed_hash, 'hex')) AS heading,
      array_to_json(ARRAY(SELECT json_build_array(player_id, session_id, seats, client_seed)
                          FROM round_players WHERE round_id = r.id ORDER BY seats[1])) AS players,
      array_to_json(ARRAY(SELECT json_build_array(seq, type, ${verbatim(asTime('at'))}, position, card, step, seat, hand,
                                                  action, outcome, amount, by, session_id)
                          FROM round_events WHERE round_id = r.id ORDER BY seq)) AS events
    FROM old_rounds r
    LEFT JOIN table_versions v ON (v.operator_id, v.table_id, v.version) = (r.operator_id, r.table_id, r.table_version)
    WHERE ended_at IS NULL`;
  const edited: string[] = [];
  for await (const rounds of batchesOf(tx, open)) {
    for (const { id, operatorId, mac, heading, pinned, players, events } of rounds) {
      const text = JSON.stringify([
        heading,
        hash('sha256', canonicalJson(pinned)),
        players,
        events,
      ]);
      if (keyring.mac(`open-round/${operatorId}`, text) !== `${keyring.id}${mac}`) edited.push(id);
    }
  }
  return edited;
}

/** The earlier release kept no MAC on a commitment. */
function holdsItsNextSeed(keyring: Keyring, place: TableInstance): boolean {
  const seed = keyring.decrypt(
    `seed/${place.operatorId}`,
    place.nextRoundId,
    place.nextEncryptedSeed,
  );
  return seed !== null && hash('sha256', seed) === place.nextServerSeedHash;
}

async function signPlaces(tx: Reader, keyring: Keyring, edited: string[]): Promise<void> {
  const intact = sql<TableInstance>`
    SELECT * FROM places
    WHERE (round_id IS NULL OR (round_id <> ALL(${edited}) AND isfinite(deadline) AND abs(staked) < 2 ^ 53))
      AND NOT EXISTS (SELECT FROM old_rounds WHERE id = places.next_round_id)
      AND next_round_id NOT IN (SELECT next_round_id FROM places GROUP BY 1 HAVING count(*) > 1)`;
  for await (const batch of batchesOf(tx, intact)) {
    const places = batch.filter((place) => holdsItsNextSeed(keyring, place));
    const column = (read: (place: TableInstance) => string) => sql`${places.map(read)}::text[]`;
    await tx.rows(sql`
      UPDATE places p SET mac = decode(s.mac, 'hex')
      FROM unnest(${column((p) => p.operatorId)}, ${column((p) => p.playerId)}, ${column((p) => p.tableId)},
                  ${column((p) => keyring.computeMac(INSTANCE_MAC, p))}) s (operator_id, player_id, table_id, mac)
      WHERE (p.operator_id, p.player_id, p.table_id) = (s.operator_id, s.player_id, s.table_id)`);
  }
}

async function signSessions(tx: Reader, keyring: Keyring): Promise<void> {
  const all = sql<Session>`SELECT id, operator_id, player_id, table_id, token_hash FROM sessions`;
  for await (const sessions of batchesOf(tx, all)) {
    await setMacs(tx, 'sessions', sessions, (session) => keyring.computeMac(SESSION_MAC, session));
  }
}

async function signOpenCalls(tx: Reader, keyring: Keyring): Promise<void> {
  const open = sql<WalletCall>`SELECT * FROM wallet_calls WHERE status IN ('pending', 'held')`;
  for await (const calls of batchesOf(tx, open)) {
    await setMacs(tx, 'wallet_calls', calls, (call) => keyring.computeMac(CALL_MAC, call));
  }
}

function setMacs<Row extends { id: string }>(
  tx: Reader,
  table: string,
  rows: Row[],
  macOf: (row: Row) => string,
) {
  return tx.rows(sql`
    UPDATE ${verbatim(table)} t SET mac = decode(s.mac, 'hex')
    FROM unnest(${rows.map(({ id }) => id)}::uuid[], ${rows.map(macOf)}::text[]) s (id, mac) WHERE t.id = s.id`);
}

async function bindWalletSecrets(tx: Reader, keyring: Keyring): Promise<void> {
  for (const wallet of await tx.rows(sql<OperatorWallet>`TABLE operator_wallets`)) {
    const name = `wallet-secret/${wallet.operatorId}` as const;
    const secret = keyring.decrypt(name, wallet.id, keyring.id + wallet.encryptedSecret);
    if (!secret) continue;
    await tx.rows(sql`
      UPDATE operator_wallets SET encrypted_secret = decode(${keyring.encrypt(name, boundToOf(wallet), secret)}, 'hex')
      WHERE id = ${wallet.id}`);
  }
}
