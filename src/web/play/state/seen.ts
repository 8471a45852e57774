import { stored } from '../../common/storage';

const KEPT = 50;
const seen = stored<string[]>('seen');

/** Whether this browser has shown how the round ended. Without storage, it shows it again. */
export const wasSeen = (roundId: string): boolean => seen.read()?.includes(roundId) ?? false;

export function markSeen(roundId: string): void {
  if (!wasSeen(roundId)) seen.write([roundId, ...(seen.read() ?? [])].slice(0, KEPT));
}
