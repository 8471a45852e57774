import { computed, effect } from '@preact/signals';
import { codeOf, nullOn, unwrap } from '../../api/client';
import { readStream } from '../../api/stream';
import type { Round, Session } from '../../api/types';
import { sleep } from '../../common/time';
import type { Entrance } from '../model/client-state';
import { isSessionMissing, missingRounds } from '../model/missing';
import { keepReceipt } from './receipts';
import { wasSeen } from './seen';
import { api, callServer, endIfRejected, ending, streamLost } from './server';
import { readSession, serverTime } from './session';
import { clientState, dispatch } from './view';

const MAX_PAUSE_MS = 5000;
/** The stream sends rounds and sessions separately, so what seems missing often arrives soon. */
const GRACE_MS = 700;
const MIN_ASKING_MS = 1000;
const LEAVE_TIMEOUT_MS = 4000;

let touchedAt = Date.now();
for (const type of ['click', 'keydown']) addEventListener(type, () => (touchedAt = Date.now()));

export function receive(round: Round, entrance?: Entrance): void {
  keepReceipt(round);
  // The server sends a round without seats if its stored events are damaged.
  if (round.seats.length === 0) dispatch({ type: 'gone', roundId: round.id });
  else dispatch({ type: 'round', round, entrance });
}

async function readRound(roundId: string, entrance?: Entrance): Promise<void> {
  const params = { path: { roundId } };
  const round = await callServer((signal) =>
    api.GET('/rounds/{roundId}', { params, signal }),
  ).catch(nullOn('not_found'));
  // This reply's balance is the current one, and may include later rounds, so it is ignored.
  if (round) receive({ ...round, balance: null }, entrance);
  else dispatch({ type: 'gone', roundId });
}

/** Rereads the open rounds, because a new stream does not repeat the ends that were missed. */
const readOpenRounds = () =>
  Promise.all(
    clientState.peek().rounds.flatMap(({ round }) => (round.endedAt ? [] : readRound(round.id))),
  );

export const catchUp = (): Promise<unknown> =>
  Promise.allSettled([readOpenRounds(), readSession()]);

let askedAt = -Infinity;

/** An operator's wallet does not report deposits, so ask when the player may have made one. */
export function askForBalance(): void {
  if (ending.peek() || performance.now() - askedAt < MIN_ASKING_MS) return;
  askedAt = performance.now();
  readSession().catch(() => undefined);
}

/** Keeps reading the rounds or the session that the page has missed, until they arrive. */
function askForMissing(): void {
  const isMissing = computed(
    () =>
      !ending.value &&
      (missingRounds(clientState.value).length > 0 || isSessionMissing(clientState.value)),
  );
  effect(() => {
    if (!isMissing.value) return undefined;
    const done = new AbortController();
    void (async () => {
      for (let pause = GRACE_MS; ; pause = Math.min(2 * pause, MAX_PAUSE_MS)) {
        await sleep(pause);
        if (done.signal.aborted) return;
        const ids = missingRounds(clientState.peek());
        await Promise.allSettled(ids.length > 0 ? ids.map((id) => readRound(id)) : [readSession()]);
      }
    })();
    return () => done.abort();
  });
}

function receiveSession(session: Session): void {
  dispatch({ type: 'session', session });
  if (session.endedAt) ending.value ??= 'session_expired';
}

async function followStream(idleMs: number): Promise<void> {
  const leaving = new AbortController();
  effect(() => {
    if (ending.value) leaving.abort();
  });
  const params = { query: { events: 'round,session' } };
  for (let failures = 0; !ending.value; failures++) {
    try {
      const since = serverTime();
      const body = await unwrap(
        api.GET('/sessions/current/stream', { params, parseAs: 'stream', signal: leaving.signal }),
      );
      streamLost.value = false;
      failures = 0;
      readOpenRounds().catch(() => undefined);
      // A round that began before this stream is shown at once, with no animation.
      const round = (copy: Round) =>
        receive(copy, Date.parse(copy.startedAt) < since ? 'laid_out' : 'dealt');
      if (body) await readStream(body, { round, session: receiveSession });
    } catch (error) {
      endIfRejected(error);
    }
    // Reconnecting counts as activity, and must not keep alive a session that nobody is using.
    if (Date.now() - touchedAt > idleMs) ending.value ??= 'session_expired';
    streamLost.value = failures > 0;
    await sleep(Math.min(MAX_PAUSE_MS, 250 * 2 ** failures) * (0.5 + Math.random() / 2));
  }
}

/** Reads the session, its open round or else the last result, and follows the table from then on. */
export async function connect(): Promise<void> {
  const { openRoundId, lastRoundId, expiresAt, now } = await readSession();
  await Promise.all([
    lastRoundId &&
      readRound(lastRoundId, openRoundId || wasSeen(lastRoundId) ? 'seen' : 'laid_out'),
    openRoundId && readRound(openRoundId, 'laid_out'),
  ]);
  askForMissing();
  addEventListener('focus', askForBalance);
  void followStream(Date.parse(expiresAt) - Date.parse(now));
}

/** The player can always leave, even when the server cannot be reached. */
export async function leave(): Promise<void> {
  const signal = AbortSignal.timeout(LEAVE_TIMEOUT_MS);
  ending.value = await unwrap(api.DELETE('/sessions/current', { signal })).then(
    () => 'left' as const,
    (error: unknown) => (codeOf(error) === 'session_expired' ? 'left' : 'left_unconfirmed'),
  );
}
