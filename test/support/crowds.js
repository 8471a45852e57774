// More operators and debts than it would be quick to make through the program.
const { randomBytes } = require('node:crypto');
const { query } = require('./postgres');

/** Gives a key for each. */
async function addOperators(url, count) {
  const keys = Array.from({ length: count }, () => `vk_${randomBytes(32).toString('base64url')}`);
  await query(
    url,
    `WITH given AS (SELECT 'casino-' || n AS id, key FROM unnest($1::text[]) WITH ORDINALITY k (key, n)),
          made AS (INSERT INTO operators SELECT id, 'open' FROM given)
     INSERT INTO api_keys (id, operator_id, role, hash, created_at)
     SELECT gen_random_uuid(), id, 'operator', sha256(key::bytea), now() FROM given`,
    [keys],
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

module.exports = { addOperators, oweCredits };
