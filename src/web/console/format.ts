import { codeOf } from '#client';
import type { Schemas } from '../api/types';
import { formatTime } from './zone';

export const count = (value: number): string => value.toLocaleString('en');
export const pluralize = (value: number, noun: string): string =>
  `${count(value)} ${noun}${value === 1 ? '' : 's'}`;
export const percent = (value: number | null): string =>
  value === null ? '–' : `${value.toFixed(2)}%`;

/** Turns `minBet` into `min bet`, and `wrong_payouts` into `wrong payouts`. */
export const splitWords = (name: string): string =>
  name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replaceAll('_', ' ');

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
export const humanize = (name: string): string => capitalised(splitWords(name));

/** The form's label for each field that the API's errors can name. */
const LABELS: Record<string, string | undefined> = {
  playerId: 'player',
  playerIds: 'players',
  tableIds: 'tables',
  expiresAt: 'the expiry',
  sessionId: 'session',
  tableId: 'table',
  gameId: 'game',
  roundId: 'round id',
  subjectId: 'id of what changed',
  minStaked: 'least staked',
  maxStaked: 'most staked',
  minPaid: 'least paid',
  maxPaid: 'most paid',
  minBet: 'least bet',
  maxBet: 'largest bet',
  minSideBet: 'least side bet',
  maxSideBet: 'largest side bet',
  maxSeatsPerPlayer: 'most seats for one player',
  turnSeconds: 'seconds for a decision',
  bettingSeconds: 'seconds for bets',
  minRoundSeconds: 'least seconds between bets',
  maxIdleSeconds: 'most seconds of an idle session',
  limitLooseningSeconds: 'seconds before a limit loosens',
  minReturnPercent: 'least return of a game',
};

export function describeError(error: unknown): string {
  if (codeOf(error) === 'no_reply')
    return 'The server did not answer. Check the connection and try again.';
  if (!(error instanceof Error)) return 'Something went wrong.';
  return capitalised(
    error.message
      .replace(
        /\b(?:policy\.)?([a-z]+[A-Z][a-zA-Z]*)\b/g,
        (_, name: string) => LABELS[name] ?? splitWords(name),
      )
      .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (time) => formatTime(time)),
  );
}

/** A key without a name is shown by the end of its id, because ids begin alike. */
export const authorOf = ({
  keyId,
  keyName,
}: Pick<Schemas['Change'], 'keyId' | 'keyName'>): string =>
  keyName ?? (keyId ? `An unnamed key (…${keyId.slice(-6)})` : 'The host');
