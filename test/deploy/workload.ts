import { setTimeout as sleep } from 'node:timers/promises';
import { lastOption, ok } from '../support/client';

const EAGER = ['split', 'insure', 'double'];

/** Takes every further stake that is offered, so that all kinds of entry are posted. */
export function boldly({ options, hand, seat }, round) {
  const offered = options.map(({ action }) => action);
  const { total } = round.seats.find((each) => each.seat === seat).hands[hand];
  const eager = EAGER.find((action) => offered.includes(action));
  return eager ?? (total < 15 && offered.includes('hit') ? 'hit' : lastOption({ options }));
}

/** Plays the player's turns of a round that others share, and gives it as it ended. */
export async function finishShared(player, round) {
  if (round.endedAt) return round;
  const isMine = round.seats.some(({ seat, mine }) => mine && seat === round.turn?.seat);
  if (!isMine) await sleep(40);
  const next = isMine
    ? ok(await player.act(round, boldly(round.turn, round)))
    : await player.read(`/rounds/${round.id}`);
  return finishShared(player, next);
}

/** One round with a bet from each player. */
export async function playShared(players) {
  const joined = await Promise.all(players.map(async (player) => ok(await player.bet())));
  return Promise.all(players.map((player, index) => finishShared(player, joined[index])));
}

/** A round that waits for a decision. Rounds that end at the deal are passed over. */
export async function openRound(player) {
  const round = ok(await player.bet());
  return round.turn ? round : openRound(player);
}
