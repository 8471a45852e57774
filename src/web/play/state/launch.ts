import { isCredential } from '#client';

import { signal } from '@preact/signals';
import type { Theme } from '../../api/types';

interface Launch {
  token: string;
  /** The session was opened in the demo's lobby, which is the previous entry in the history. */
  fromLobby: boolean;
  /** These are copied from the session, or from its branding, which can be read after its end. */
  locale?: string;
  lobbyUrl?: string | null;
  theme?: Theme | null;
}

export const launch = signal<Launch | null>(null);

/**
 * The history's state hides the token from the address bar, survives a reload, and works where
 * storage is denied.
 */
export function saveLaunch(given: Launch, how: 'pushState' | 'replaceState'): void {
  history[how](given, '', location.pathname + location.search);
  launch.value = given;
}

/** A reply may arrive just after the player has gone back, and must not turn the lobby's entry into a table. */
export function updateLaunch(change: Partial<Launch>): void {
  const [held, saved] = [launch.peek(), history.state as Launch | null];
  if (held && held.token === saved?.token) saveLaunch({ ...held, ...change }, 'replaceState');
}

export function loadLaunch(): void {
  const token = location.hash.slice(1);
  if (token)
    saveLaunch(
      { token: isCredential(token) ? token : 'malformed', fromLobby: false },
      'replaceState',
    );
  else launch.value = history.state as Launch | null;
}
