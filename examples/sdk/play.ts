// Lists a lobby, launches a session, plays a round, reads a refusal, leaves, and audits the round.
import { randomUUID } from 'node:crypto';
import * as v from './ventuno';
import { client } from './ventuno/client.gen';

client.setConfig({ baseUrl: process.env.VENTUNO_URL });
const once = () => ({ 'Idempotency-Key': randomUUID() });
/** A random client seed keeps the server from choosing the cards. */
const betOf = (amount: number) => ({ bets: [{ amount }], clientSeed: randomUUID() });

async function main() {
  const operator = { auth: process.env.VENTUNO_KEY, throwOnError: true } as const;
  const [playerId, tableId, currency] = [randomUUID(), randomUUID(), 'EUR'];
  const kind = { gameId: 'six-deck', currency, mode: 'shared' } as const;
  const looks = { name: { en: 'Rome', it: 'Roma' }, feltColour: '#7a1f2b' };
  await v.createTable({
    ...operator,
    body: { id: tableId, ...kind, ...looks, seats: 1, minBet: 100, maxBet: 50_000 },
  });
  const { data: lobby } = await v.listTables({ ...operator, query: { ...kind, status: 'open' } });
  for (const { name, feltColour, freeSeats } of lobby.items)
    console.log(`table ${name.it} in ${feltColour}, free seats [${freeSeats?.join(', ')}]`);

  // An operator's own wallet takes no deposit: there the player has money already.
  const wallet = { ...operator, path: { playerId, currency } };
  if ((await v.getWallet(wallet)).data.balance === 0)
    await v.deposit({ ...wallet, headers: once(), body: { amount: 10_000 } });
  const { data: session } = await v.openSession({
    ...operator,
    body: {
      playerId,
      tableId,
      reference: 'casino-token',
      lobbyUrl: 'https://casino.example/lobby',
      displayIds: [{ label: 'Licence', value: 'IT-15' }],
      maxBet: 20_000,
    },
  });
  const [{ label, value }] = session.displayIds;
  console.log(`${label} ${value}, bets up to ${session.maxBet}, back to ${session.lobbyUrl}`);
  if (!session.betting.allowed) throw new Error(`no betting: ${session.betting.reason}`);

  const player = { auth: session.token, throwOnError: true } as const;
  let { data: round } = await v.bet({ ...player, headers: once(), body: betOf(500) });
  while (round.turn) {
    const action = round.status === 'insurance' ? 'decline' : 'stand';
    const body = { action, step: round.turn.step } as const;
    round = (await v.act({ ...player, path: { roundId: round.id }, body })).data;
  }
  console.log(`round ${round.id} paid ${round.paid}, owed ${round.owed}`);

  const tooMuch = betOf(20_000);
  const { error } = await v.bet({ auth: session.token, headers: once(), body: tooMuch });
  console.log(`refused: ${error?.code}, balance ${error?.balance}, cost ${error?.cost}`);

  const { data: history } = await v.listRounds({ ...player, query: { from: session.startedAt } });
  for (const total of history.totals ?? [])
    console.log(`history in ${total.currency}: staked ${total.staked}, paid ${total.paid}`);

  await v.leaveSession(player);
  const { data: left } = await v.getSession({ ...operator, path: { sessionId: session.id } });
  console.log(`left after ${left.lastRoundId}, owed ${left.owed}: ${left.betting.reason}`);

  const { data: calls } = await v.searchWalletCalls({ ...operator, query: { roundId: round.id } });
  for (const call of calls.items) console.log(`${call.type} of ${call.amount}: ${call.status}`);
  const { data: replay } = await v.replayRound({ ...operator, path: { roundId: round.id } });
  console.log(replay.verified ? 'verified' : 'NOT verified');
}

void main();
