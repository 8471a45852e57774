import { effect, signal } from '@preact/signals';
import { mayHaveCounted } from '../../api/resend';
import type { Action, Bet, Round, Schemas } from '../../api/types';
import { lastBets, pendingBets, putDown } from './bets';
import { catchUp } from './connection';
import { clientSeed, isSeedValid, noteBet, randomHex, renewSeed } from './fairness';
import { tell, tellRefusal } from './notice';
import { latest, myTurn, playback, receive, round } from './round';
import { api, ask } from './server';
import { commitment, money, readSession, table, words } from './session';

/** A request is on its way, and until it is answered no other is made. */
export const isBusy = signal(false);

async function move(send: () => Promise<unknown>): Promise<void> {
  if (isBusy.value) return;
  isBusy.value = true;
  tell(null);
  try {
    await send();
  } catch (error) {
    tellRefusal(error);
    // A refusal often means that this page is behind the server.
    if (!mayHaveCounted(error)) void catchUp().catch(() => undefined);
  } finally {
    isBusy.value = false;
  }
}

/** The bet that has not been seen to count. Made again, it goes under the same key. */
let unconfirmed: { key: string; body: Schemas['NewRound'] } | null = null;

function confirm({ id }: Round): void {
  if (!unconfirmed) return;
  noteBet(id, unconfirmed.body);
  renewSeed();
  unconfirmed = null;
  putDown([]);
}

// The stream may bring the round whose reply was lost.
effect(() => {
  const news = latest.value;
  if (news?.staked && news.fairness.serverSeedHash === unconfirmed?.body.serverSeedHash)
    confirm(news);
});

function objectionTo(bets: readonly Bet[]): string | null {
  const { minBet } = table.value;
  if (bets.length === 0) return words.value.noBet;
  if (bets.some(({ amount }) => amount < minBet))
    return words.value.belowMin(money.value.short(minBet));
  return isSeedValid.value ? null : words.value.fairness.badSeed;
}

export async function bet(bets = pendingBets.value): Promise<void> {
  const objection = objectionTo(bets);
  if (objection) {
    tell(objection);
    return;
  }
  await move(async () => {
    const body = {
      bets,
      clientSeed: clientSeed.value || undefined,
      serverSeedHash: commitment.value,
    };
    const isRepeat = JSON.stringify(body) === JSON.stringify(unconfirmed?.body);
    const key = isRepeat && unconfirmed ? unconfirmed.key : randomHex();
    unconfirmed = { key, body };
    const params = { header: { 'Idempotency-Key': key } };
    const placed = await ask((signal) => api.POST('/rounds', { params, body, signal })).catch(
      (error: unknown) => {
        if (!mayHaveCounted(error)) {
          unconfirmed = null;
          renewSeed({ keepTyped: true });
        }
        throw error;
      },
    );
    confirm(placed);
    receive(placed);
  });
}

export function newBet(): void {
  if (round.value?.endedAt) playback.clear();
}

export async function rebet(): Promise<void> {
  if (isBusy.value) return;
  newBet();
  putDown(lastBets.value);
  await bet(lastBets.value);
}

export async function act(action: Action): Promise<void> {
  if (!round.value || !myTurn.value) return;
  const params = { path: { roundId: round.value.id } };
  const body = { action, step: myTurn.value.step };
  await move(async () =>
    receive(await ask((signal) => api.POST('/rounds/{roundId}/actions', { params, body, signal }))),
  );
}

export const passRealityCheck = (): Promise<void> =>
  move(async () => {
    await ask((signal) => api.POST('/sessions/current/reality-check', { signal }));
    await readSession();
  });
