import { stored } from '../../common/storage';

const KEPT = 50;
const seen = stored<string[]>('seen');

/** Whether this browser has shown the round's result. Without storage, the answer is always no. */
export const wasSeen = (roundId: string): boolean => seen.read()?.includes(roundId) ?? false;

export function markSeen(roundId: string): void {
  if (!wasSeen(roundId)) seen.write([roundId, ...(seen.read() ?? [])].slice(0, KEPT));
}
