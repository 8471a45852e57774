// Funds a player, plays one round and replays it, printing each call.
import { randomUUID } from 'node:crypto';

const [operatorKey, url = 'http://127.0.0.1:3000'] = process.argv.slice(2);

async function call(credential, path, body) {
  const method = body ? 'POST' : 'GET';
  console.log(method, path, JSON.stringify(body) ?? '');
  const response = await fetch(url + path, {
    method,
    body: JSON.stringify(body),
    headers: {
      Authorization: `Bearer ${credential}`,
      'Content-Type': 'application/json',
      'Idempotency-Key': randomUUID(),
    },
  });
  const answer = await response.json();
  if (response.ok) return answer;
  console.error(`${answer.code}: ${answer.detail}`);
  process.exit(1);
}

await call(operatorKey, '/wallets/ada/FUN/deposits', { amount: 10_000 });
const { token } = await call(operatorKey, '/sessions', { playerId: 'ada', tableId: 'six-deck' });

// A random client seed keeps the server from choosing the cards.
let round = await call(token, '/rounds', { bets: [{ amount: 500 }], clientSeed: randomUUID() });
while (round.turn) {
  const play = round.seats[0].hands[0].total < 17 ? 'hit' : 'stand';
  const action = round.status === 'insurance' ? 'decline' : play;
  round = await call(token, `/rounds/${round.id}/actions`, { action, step: round.turn.step });
}
const [{ cards, outcome }] = round.seats[0].hands;
console.log(`\n${cards} against ${round.dealer.cards}: ${outcome}, paid ${round.paid}\n`);

const { verified, checks } = await call(operatorKey, `/audit/rounds/${round.id}/replay`);
for (const { name, ok, detail } of checks)
  console.log(`  ${ok ? 'ok' : 'FAILED'} ${name}: ${detail}`);
console.log(`verified: ${verified}`);
