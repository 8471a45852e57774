import { signal } from '@preact/signals';
import { isCredential } from '../../api/client';
import { stored } from '../../common/storage';

interface Ticket {
  token: string;
  /** It was opened in the demo's lobby, which the player can go back to. */
  fromLobby: boolean;
}

const kept = stored<Ticket>('sessionStorage', 'ticket');

export const ticket = signal<Ticket | null>(null);

/** Moves the token out of the address bar, unless a reload would then lose it. */
export function keepTicket(given: Ticket | null): void {
  const fragment = kept.write(given) || !given ? '' : `#${given.token}`;
  history.replaceState(null, '', location.pathname + location.search + fragment);
  ticket.value = given;
}

export function findTicket(): void {
  const token = location.hash.slice(1);
  if (token) keepTicket({ token: isCredential(token) ? token : 'malformed', fromLobby: false });
  else ticket.value = kept.read();
}
