import { hash } from 'node:crypto';

/**
 * The id of a call that can happen only once, such as a player's credit in a round. If a restore makes a
 * server send that call again, the wallet recognises the id and does not pay twice.
 *
 * It has the form of the other ids. It keeps the parent's time, so that an index grows at its end. It begins
 * with "f", so that a credit sorts after a stake of the same millisecond.
 */
export function deriveId(parentId: string, name: string): string {
  const hex = hash('sha256', `${parentId} ${name}`);
  return `f${parentId.slice(1, 14)}7${hex.slice(0, 3)}-8${hex.slice(3, 6)}-${hex.slice(6, 18)}`;
}
