// Players who put up with a failing wallet and a dying server, as a front-end should.
import { createHash, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ok, verdict } from '../support/client';

export function seededRandom(seed) {
  let count = 0;
  return () => createHash('sha256').update(`${seed} ${count++}`).digest().readUInt32BE() / 2 ** 32;
}

const LOST = /ECONNREFUSED|ECONNRESET|EPIPE/;
const OVERTAKEN = ['409 round_over', '409 stale_step'];

/** Sends the same request again after a 503 or no reply. */
async function insist(request) {
  for (;;) {
    const answer = await request().catch((error) => {
      if (!LOST.test(error.code ?? error.message)) throw error;
    });
    if (answer && answer.status !== 503) return answer;
    await sleep(answer ? 20 : 500);
  }
}

/** Favours the options that cost money, since those call the wallet. */
function choose({ options }, random) {
  const staking = options.filter(({ cost }) => cost > 0);
  const among = staking.length > 0 && random() < 0.8 ? staking : options;
  return among[Math.floor(random() * among.length)].action;
}

/** Gives the round's id, or null if the bet came too late for a shared round. */
async function playRound(player) {
  const [key, amount] = [randomUUID(), 100 + 2 * Math.floor(player.random() * 200)];
  const { grant } = player;
  const bet = player.random() < 0.25 ? { amount: grant.amount, grantId: grant.id } : { amount };
  const placed = await insist(() => player.bet({ bets: [bet] }, key));
  if (player.session.table.mode === 'shared' && verdict(placed) === '409 round_in_progress')
    return null;

  let round = ok(placed);
  if (!round.endedAt && player.random() < 0.03) await insist(() => player.askForVoid(round));
  while (!round.endedAt) {
    const { id, turn, seats } = round;
    if (seats.some(({ seat, mine }) => mine && seat === turn?.seat)) {
      const action = choose(turn, player.random);
      const acted = await insist(() => player.act(round, action));
      if (!OVERTAKEN.includes(verdict(acted))) {
        round = ok(acted);
        continue;
      }
    } else await sleep(400);
    round = ok(await insist(() => player.get(`/rounds/${id}`)));
  }
  return round.id;
}

export async function playSolo(player, rounds) {
  for (let played = 0; played < rounds; played++) await playRound(player);
}

/** A player can miss the betting, so it goes on until at least half of `rounds` had company. */
export async function playShared(players, rounds) {
  const seated = new Map();
  const inCompany = () => [...seated.values()].filter((count) => count > 1).length;
  while (seated.size < rounds || inCompany() < rounds / 2) {
    const ids = await Promise.all(players.map(playRound));
    for (const id of ids.filter(Boolean)) seated.set(id, (seated.get(id) ?? 0) + 1);
  }
}
