// More operators and debts than it would be quick to make through the program.
const { hash, randomBytes, randomUUID } = require('node:crypto');
const { KEY_MAC } = require('../../dist/src/operators/keys/api-key.entity');
const { Keyring } = require('../../dist/src/infra/crypto/keyring');
const { CALL_MAC } = require('../../dist/src/wallet/external/wallet-call.entity');
const { query } = require('./postgres');
const { SECRET } = require('./program');

/** Gives a key for each. */
async function addOperators(url, names) {
  const keyring = new Keyring(SECRET);
  const keys = names.map(() => `vk_${randomBytes(32).toString('base64url')}`);
  const rows = keys.map((key, index) => {
    const operatorId = names[index];
    const row = {
      id: randomUUID(),
      operatorId,
      role: 'operator',
      keyHash: hash('sha256', key),
      revokedAt: null,
    };
    return keyring.signed(KEY_MAC, row);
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

/** Credits to an operator's wallet, or abandoned debits, all due now. */
async function oweCredits(url, count, operator = 'acme', type = 'credit') {
  const keyring = new Keyring(SECRET);
  const [wallet] = await query(
    url,
    'SELECT operator_id AS "operatorId", id AS "walletId" FROM operator_wallets WHERE connected AND operator_id = $1',
    [operator],
  );
  const credits = Array.from({ length: count }, () => {
    const id = randomUUID();
    const call = {
      type,
      playerId: 'p',
      currency: 'EUR',
      transactionId: id,
      roundId: id,
      kind: type === 'credit' ? 'payout' : 'bet',
      amount: 100,
    };
    return { id, call, mac: keyring.computeMac(CALL_MAC, { ...wallet, call }) };
  });
  await query(
    url,
    `INSERT INTO wallet_calls (id, operator_id, wallet_id, round_id, player_id, type, call, mac, status, created_at, due_at)
     SELECT id, $2, $3, id, 'p', call ->> 'type', call, decode(mac, 'hex'), 'pending', now(), now()
     FROM json_to_recordset($1) AS c (id uuid, call json, mac text)`,
    [JSON.stringify(credits), wallet.operatorId, wallet.walletId],
  );
}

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
