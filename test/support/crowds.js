// More operators and debts than it would be quick to make through the program.
const { hash, randomBytes, randomUUID } = require('node:crypto');
const { canonicalJson } = require('../../dist/src/evidence/leaf');
const { Keyring } = require('../../dist/src/platform/keyring');
const { query } = require('./postgres');
const { SECRET } = require('./program');

/** Gives a key for each. */
async function addOperators(url, count) {
  const keyring = new Keyring(SECRET);
  const keys = Array.from({ length: count }, () => `vk_${randomBytes(32).toString('base64url')}`);
  const rows = keys.map((key, index) => {
    const operatorId = `casino-${index + 1}`;
    const row = {
      id: randomUUID(),
      operatorId,
      role: 'operator',
      keyHash: hash('sha256', key),
      revokedAt: null,
    };
    return { ...row, mac: keyring.mac(`api-key/${operatorId}`, canonicalJson(row)) };
  });
  await query(
    url,
    `WITH given AS (SELECT * FROM json_to_recordset($1) AS k (id uuid, "operatorId" text, role text, "keyHash" text, mac text)),
          made AS (INSERT INTO operators SELECT "operatorId", 'open' FROM given)
     INSERT INTO api_keys (id, operator_id, role, key_hash, created_at, mac)
     SELECT id, "operatorId", role, decode("keyHash", 'hex'), now(), decode(mac, 'hex') FROM given`,
    [JSON.stringify(rows)],
  );
  return keys;
}

/** Credits to the connected wallet, all due now. */
const oweCredits = (url, count) =>
  query(
    url,
    `INSERT INTO wallet_calls (id, operator_id, wallet_id, round_id, player_id, type, body, status, created_at, due_at)
     SELECT c.id, w.operator_id, w.id, c.id, 'p', 'credit',
            json_build_object('type', 'credit', 'playerId', 'p', 'currency', 'EUR', 'transactionId', c.id,
                              'roundId', c.id, 'kind', 'payout', 'amount', 100), 'pending', now(), now()
     FROM operator_wallets w, (SELECT gen_random_uuid() AS id FROM generate_series(1, $1)) c WHERE w.connected`,
    [count],
  );

/** Deposits of one player's, a second apart. */
const addEntries = (url, count) =>
  query(
    url,
    `WITH wallet AS (INSERT INTO wallets (operator_id, player_id, currency) VALUES ('acme', 'p', 'EUR') RETURNING key)
     INSERT INTO ledger (operator_id, wallet_key, at, number, id, amount, in_play, house, cashier, balance_after, in_play_after, external, kind)
     SELECT 'acme', key, now() - n * interval '1 second', n, gen_random_uuid(), 1, 0, 0, -1, n, 0, false, 'deposit'
     FROM wallet, generate_series(1, $1) n`,
    [count],
  );

module.exports = { addEntries, addOperators, oweCredits };
