import { signal } from '@preact/signals';
import { isCredential } from '../../api/client';

interface Ticket {
  token: string;
  /** It was opened in the demo's lobby, which is the entry before it in the tab's history. */
  fromLobby: boolean;
  /** The session's, for a reload after it has ended. */
  locale?: string;
  lobbyUrl?: string | null;
}

export const ticket = signal<Ticket | null>(null);

/** The tab's history keeps it out of the address bar, through a reload, and where storage is denied. */
export function keepTicket(
  given: Ticket | null,
  how: 'pushState' | 'replaceState' = 'replaceState',
): void {
  history[how](given, '', location.pathname + location.search);
  ticket.value = given;
}

export function findTicket(): void {
  const token = location.hash.slice(1);
  if (token) keepTicket({ token: isCredential(token) ? token : 'malformed', fromLobby: false });
  else ticket.value = history.state as Ticket | null;
}
