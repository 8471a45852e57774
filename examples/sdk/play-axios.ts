// Lists a lobby, launches a session, plays a round, reads a refusal, leaves, and audits the round.
import { isAxiosError } from 'axios';
import * as v from './ventuno';

const client = (accessToken?: string) =>
  new v.Configuration({ basePath: process.env.VENTUNO_URL, accessToken });
const newId = () => crypto.randomUUID();
/** A random client seed keeps the server from choosing the cards. */
const betOf = (amount: number) => ({ bets: [{ amount }], clientSeed: newId() });
/** Stands for a query parameter that is left out. */
const _ = undefined;

async function main() {
  const operator = client(process.env.VENTUNO_KEY);
  const [playerId, tableId, currency] = [newId(), newId(), 'EUR'];
  const [gameId, mode] = ['six-deck', v.TableMode.Shared];
  const tables = new v.TablesApi(operator);
  const looks = { name: { en: 'Rome', it: 'Roma' }, feltColour: '#7a1f2b' };
  const terms = { seats: 1, minBet: 100, maxBet: 50_000 };
  await tables.createTable({ id: tableId, gameId, currency, mode, ...looks, ...terms });
  const { data: lobby } = await tables.listTables(
    _,
    _,
    gameId,
    currency,
    mode,
    v.OpenOrClosed.Open,
  );
  for (const { name, feltColour, freeSeats } of lobby.items)
    console.log(`table ${name.it} in ${feltColour}, free seats [${freeSeats?.join(', ')}]`);

  // An operator's own wallet takes no deposit: there the player has money already.
  const wallets = new v.WalletApi(operator);
  if ((await wallets.getWallet(playerId, currency)).data.balance === 0)
    await wallets.deposit(playerId, currency, newId(), { amount: 10_000 });
  const sessions = new v.SessionsApi(operator);
  const { data: session } = await sessions.openSession({
    playerId,
    tableId,
    reference: 'casino-token',
    lobbyUrl: 'https://casino.example/lobby',
    displayIds: [{ label: 'Licence', value: 'IT-15' }],
    maxBet: 20_000,
  });
  const [{ label, value }] = session.displayIds;
  console.log(`${label} ${value}, bets up to ${session.maxBet}, back to ${session.lobbyUrl}`);
  if (!session.betting.allowed) throw new Error(`no betting: ${session.betting.reason}`);

  const player = client(session.token);
  const rounds = new v.RoundsApi(player);
  let { data: round } = await rounds.bet(newId(), betOf(500));
  while (round.turn) {
    const action = round.status === v.RoundStatus.Insurance ? v.Action.Decline : v.Action.Stand;
    round = (await rounds.act(round.id, { action, step: round.turn.step })).data;
  }
  console.log(`round ${round.id} paid ${round.paid}, owed ${round.owed}`);

  try {
    await rounds.bet(newId(), betOf(20_000));
  } catch (refusal) {
    if (!isAxiosError<v.Problem>(refusal) || !refusal.response) throw refusal;
    const { code, balance, cost } = refusal.response.data;
    console.log(`refused: ${code}, balance ${balance}, cost ${cost}`);
  }

  const { data: history } = await rounds.listRounds(_, _, _, session.startedAt);
  for (const total of history.totals ?? [])
    console.log(`history in ${total.currency}: staked ${total.staked}, paid ${total.paid}`);

  await new v.SessionsApi(player).leaveSession();
  const { data: left } = await sessions.getSession(session.id);
  console.log(`left after ${left.lastRoundId}, owed ${left.owed}: ${left.betting.reason}`);

  const audit = new v.AuditApi(operator);
  const { data: calls } = await audit.searchWalletCalls(_, _, _, _, _, round.id);
  for (const call of calls.items) console.log(`${call.type} of ${call.amount}: ${call.status}`);
  const { data: replay } = await audit.replayRound(round.id);
  console.log(replay.verified ? 'verified' : 'NOT verified');
}

void main();
