import { batch } from '@preact/signals';
import { codeOf, connect, type Round } from '#client';
import { type Entrance, followGame } from '../model/felt-state';
import { launch } from './launch';
import { wasSeen } from './seen';
import { client, connected, ending } from './server';
import { now } from './session';
import { feltState } from './view';

const MIN_REFRESH_GAP_MS = 1000;

/** Connects the client, and gives each of its states to the felt. */
export async function connectClient(): Promise<void> {
  const token = launch.peek()?.token ?? '';
  // This page always shows that a sandbox is one, so no player can take chosen cards for real play.
  const made = await connect({ url: '.', token, allowSandbox: true }).catch((error: unknown) => {
    const code = codeOf(error);
    if (code === 'unauthenticated' || code === 'session_expired') ending.value = code;
    throw error;
  });
  now.value = made.now();
  let onlineSince = 0;
  made.subscribe((state) => {
    const before = connected.peek()?.state;
    if (state.connection === 'online' && before?.connection !== 'online') onlineSince = made.now();
    // Nothing is animated when the page opens, or in a round that began while the page was away.
    const entranceOf = (round: Round): Entrance => {
      if (before)
        return !round.endedAt && Date.parse(round.startedAt) < onlineSince ? 'laid_out' : 'dealt';
      return round.endedAt && (round !== state.round || wasSeen(round.id)) ? 'seen' : 'laid_out';
    };
    batch(() => {
      connected.value = { client: made, state };
      feltState.value = followGame(feltState.peek(), state, entranceOf);
      if (state.endReason !== 'closed') ending.value = state.endReason;
    });
  });
}

let askedAt = -Infinity;

/** An operator's wallet does not report deposits, so ask when the player may have made one. */
export function askForBalance(): void {
  if (performance.now() - askedAt < MIN_REFRESH_GAP_MS) return;
  askedAt = performance.now();
  client.value.refresh().catch(() => undefined);
}

export const leave = (): Promise<void> => client.value.leave();
