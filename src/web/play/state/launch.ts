import { signal } from '@preact/signals';
import { isCredential } from '../../api/client';

interface Launch {
  token: string;
  /** It was opened in the demo's lobby, which is the entry before it in the tab's history. */
  fromLobby: boolean;
  /** The session's, for a reload after it has ended. */
  locale?: string;
  lobbyUrl?: string | null;
}

export const launch = signal<Launch | null>(null);

/** The tab's history keeps it out of the address bar, through a reload, and where storage is denied. */
export function saveLaunch(
  given: Launch | null,
  how: 'pushState' | 'replaceState' = 'replaceState',
): void {
  history[how](given, '', location.pathname + location.search);
  launch.value = given;
}

export function loadLaunch(): void {
  const token = location.hash.slice(1);
  if (token) saveLaunch({ token: isCredential(token) ? token : 'malformed', fromLobby: false });
  else launch.value = history.state as Launch | null;
}
