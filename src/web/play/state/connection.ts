import { effect } from '@preact/signals';
import { answerTo, codeOf } from '../../api/client';
import { readRounds } from '../../api/stream';
import { sleep } from '../../common/time';
import { latest, playback, receive, round } from './round';
import { api, ask, endIfTurnedAway, ending, streamLost } from './server';
import { readSession, session } from './session';

const MAX_PAUSE_MS = 5000;

let touchedAt = Date.now();
for (const type of ['click', 'keydown']) addEventListener(type, () => (touchedAt = Date.now()));

/** Reconnecting counts as activity, and must not keep alive a session that nobody is using. */
function isAbandoned(): boolean {
  const { expiresAt, now } = session.value;
  return Date.now() - touchedAt > Date.parse(expiresAt) - Date.parse(now);
}

const readRound = (roundId: string) =>
  ask((signal) => api.GET('/rounds/{roundId}', { params: { path: { roundId } }, signal }));

/** Reads what the stream does not repeat: the end of the round that was being followed. */
export async function catchUp(): Promise<void> {
  const followed = new Set(
    [round.value, latest.value].flatMap((copy) => (copy && !copy.endedAt ? copy.id : [])),
  );
  for (const id of followed) {
    try {
      receive(await readRound(id));
    } catch (error) {
      if (codeOf(error) !== 'not_found') throw error;
      // Other players' round, which cannot be read once it is over.
      if (round.value?.id === id) playback.clear();
    }
  }
  // The session would give away a result that the cards have yet to show.
  if (latest.value?.paid && !playback.isStill.value) return;
  await resume();
}

async function resume(): Promise<void> {
  const { openRoundId } = await readSession();
  if (openRoundId && openRoundId !== latest.value?.id) receive(await readRound(openRoundId), true);
}

async function follow(): Promise<void> {
  const leaving = new AbortController();
  effect(() => {
    if (ending.value) leaving.abort();
  });
  for (let failures = 0; !ending.value; failures++) {
    try {
      const body = await answerTo(
        api.GET('/sessions/current/stream', { parseAs: 'stream', signal: leaving.signal }),
      );
      streamLost.value = false;
      failures = 0;
      catchUp().catch(() => undefined);
      // A round that was under way before this page looked is laid out, not dealt again.
      if (body) await readRounds(body, (copy) => receive(copy, !latest.value && copy.staked === 0));
    } catch (error) {
      endIfTurnedAway(error);
    }
    if (isAbandoned()) ending.value ??= 'session_expired';
    streamLost.value = failures > 0;
    await sleep(Math.min(MAX_PAUSE_MS, 250 * 2 ** failures) * (0.5 + Math.random() / 2));
  }
}

/** Reads the session, resumes its open round, and follows the table from then on. */
export async function sitDown(): Promise<true> {
  await resume();
  void follow();
  return true;
}
