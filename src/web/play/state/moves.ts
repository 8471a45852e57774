import { effect, signal, untracked } from '@preact/signals';
import { mayHaveSucceeded } from '../../api/retry';
import type { Action, Round, Schemas } from '../../api/types';
import { randomHex } from '../../common/random';
import { isMine, seatsOf } from '../model/client-state';
import { pending, placeChips } from './bets';
import { receive } from './connection';
import { clientSeed, noteBet, renewSeed } from './fairness';
import { isBusy, request } from './requests';
import { api, callServer } from './server';
import { readSession } from './session';
import { clientState, dispatch, view } from './view';

/** The bet that is not confirmed yet. Repeating the same bet reuses its idempotency key. */
const unconfirmed = signal<{ key: string; body: Schemas['NewRound'] } | null>(null);

/** An answer about insurance that the player gave for all their seats in a round. */
const answerForAll = signal<{ roundId: string; action: Action } | null>(null);

const myRoundUnder = (commitment?: string): Round | undefined =>
  clientState.value.rounds.find(
    ({ round }) => isMine(round) && round.fairness.serverSeedHash === commitment,
  )?.round;

export async function bet(): Promise<void> {
  const bets = pending.value;
  const body = {
    bets,
    clientSeed: clientSeed.value || undefined,
    serverSeedHash: view.value.commitment,
  };
  const before = unconfirmed.value;
  const key =
    before && JSON.stringify(body) === JSON.stringify(before.body) ? before.key : randomHex();
  unconfirmed.value = { key, body };
  const params = { header: { 'Idempotency-Key': key } };
  const isObsolete = () => myRoundUnder(body.serverSeedHash) !== undefined;
  await request({ stakes: true, isObsolete }, async () => {
    try {
      const round = await callServer(
        (signal) => api.POST('/rounds', { params, body, signal }),
        isObsolete,
      );
      // The round is checked against the commitment that was sent, and not the one in the reply.
      noteBet(round.id, body);
      if (unconfirmed.value?.key === key) confirm();
      receive(round);
    } catch (error) {
      if (!mayHaveSucceeded(error) && !isObsolete()) {
        unconfirmed.value = null;
        renewSeed({ keepTyped: true });
      }
      throw error;
    }
  });
}

export const newBet = (): void => dispatch({ type: 'clear' });

export async function rebet(): Promise<void> {
  newBet();
  if (placeChips(view.value.lastBets)) await bet();
}

/** Returns whether the hand has moved on. */
export async function act(action: Action): Promise<boolean> {
  const { round, myTurn } = view.value;
  if (!round || !myTurn) return false;
  const params = { path: { roundId: round.id } };
  const body = { action, step: myTurn.step };
  const stakes = myTurn.options.some((option) => option.action === action && option.cost > 0);
  const isObsolete = () =>
    clientState.value.rounds.find((tracked) => tracked.round.id === round.id)?.round.turn?.step !==
    body.step;
  return request({ stakes, isObsolete }, async () =>
    receive(
      await callServer(
        (signal) => api.POST('/rounds/{roundId}/actions', { params, body, signal }),
        isObsolete,
      ),
    ),
  );
}

export function answerAll(action: Action): void {
  const { round } = view.value;
  answerForAll.value = round && { roundId: round.id, action };
}

export const passRealityCheck = (): Promise<boolean> =>
  request({ stakes: false, isObsolete: () => false }, async () => {
    await callServer((signal) => api.POST('/sessions/current/reality-check', { signal }));
    await readSession();
  });

/** The stream may bring the round whose reply was lost. */
function confirmBet(): void {
  const sent = unconfirmed.value;
  const round = sent && myRoundUnder(sent.body.serverSeedHash);
  if (!round) return;
  const own = round.fairness.seatSeeds.find(({ seat }) => seatsOf(round).includes(seat));
  untracked(() => {
    // A bet with another seed may be from another tab, so it gets no note here.
    if (own?.clientSeed === (sent.body.clientSeed ?? null)) noteBet(round.id, sent.body);
    confirm();
  });
}

function confirm(): void {
  renewSeed();
  unconfirmed.value = null;
}

function sendAnswerForAll(): void {
  const [answer, { round, myTurn }] = [answerForAll.value, view.value];
  if (!answer || answer.roundId !== round?.id || isBusy.value) return;
  if (!myTurn?.options.some(({ action }) => action === answer.action)) return;
  // Clear the answer while it is sent, so that a refusal does not cause a loop.
  answerForAll.value = null;
  void untracked(() => act(answer.action)).then((hasMoved) => {
    if (hasMoved) answerForAll.value = answer;
  });
}

export function watchMoves(): void {
  effect(confirmBet);
  effect(sendAnswerForAll);
}
