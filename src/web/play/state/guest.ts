import { signal } from '@preact/signals';
import { stored } from '../../common/storage';

/** The demo's player in this browser, whose balance and hands outlive a session. */
interface Guest {
  playerId: string;
  /** The tables at which the guest left a hand in play. */
  handsAt: string[];
}

const storage = stored<Guest>('guest');

export const guest = signal(storage.read());

export function saveGuest(given: Guest | null): void {
  guest.value = given;
  storage.write(given);
}

export function noteHand(playerId: string, tableId: string, isInPlay: boolean): void {
  const known = storage.read();
  if (known?.playerId !== playerId || known.handsAt.includes(tableId) === isInPlay) return;
  const others = known.handsAt.filter((other) => other !== tableId);
  saveGuest({ playerId, handsAt: isInPlay ? [...others, tableId] : others });
}
