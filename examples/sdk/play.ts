// Funds a player, plays a round, reads an error's code and replays the round.
import { randomUUID } from 'node:crypto';
import { act, bet, createTable, deposit, openSession, replayRound } from './ventuno';
import { client } from './ventuno/client.gen';

client.setConfig({ baseUrl: process.env.VENTUNO_URL });
const once = () => ({ 'Idempotency-Key': randomUUID() });

async function main() {
  const operator = { auth: process.env.VENTUNO_KEY, throwOnError: true } as const;
  const [playerId, tableId, currency] = [randomUUID(), randomUUID(), 'EUR'];
  await createTable({
    ...operator,
    body: { id: tableId, gameId: 'six-deck', currency, minBet: 100, maxBet: 50_000 },
  });
  await deposit({
    ...operator,
    path: { playerId, currency },
    headers: once(),
    body: { amount: 10_000 },
  });
  const { data: session } = await openSession({ ...operator, body: { playerId, tableId } });

  const player = { auth: session.token, throwOnError: true } as const;
  const bets = [{ amount: 500 }];
  let { data: round } = await bet({ ...player, headers: once(), body: { bets } });
  while (round.turn) {
    const action = round.status === 'insurance' ? 'decline' : 'stand';
    const body = { action, step: round.turn.step } as const;
    round = (await act({ ...player, path: { roundId: round.id }, body })).data;
  }
  console.log(`round ${round.id} paid ${round.paid}, balance ${round.balance}`);

  const tooMuch = { bets: [{ amount: 50_000 }] };
  const { error } = await bet({ auth: session.token, headers: once(), body: tooMuch });
  console.log(`refused: ${error?.code}`);

  const { data: replay } = await replayRound({ ...operator, path: { roundId: round.id } });
  console.log(replay.verified ? 'verified' : 'NOT verified');
}

void main();
