import { isObject, MAX_SEATS } from '../../game/engine';
import { clientSeedsOf, type Hashes } from '../../game/fairness';
import { type Format, formatFor, formatOf, FORMATS, stackedFormatOf } from '../formats';
import type { RoundRecord } from '../record';
import {
  type Discrepancy,
  mismatch,
  REPLAY_CHECKS,
  type ReplayCheck,
  type ReplayResult,
} from './discrepancy';
import { examinePlay, type Play } from './play';
import { discrepanciesAround } from './record-checks';
import { mismatchesInRecord, unknownFormatIn } from './record-shape';

export interface Check {
  name: ReplayCheck;
  ok: boolean;
  detail: string;
}

export interface Verdict {
  verified: boolean;
  /** The round was played and paid as it is recorded. A stacked round may replay, but is never verified. */
  doesReplay: boolean;
  checks: Check[];
  discrepancies: Discrepancy[];
}

const PASSED: Record<ReplayCheck, string> = {
  commitment: 'The server seed has the hash that the round was committed to.',
  cards: 'Every card is the one that the seeds give.',
  actions: 'Every bet and decision was allowed, and the events are complete.',
  payouts: 'Every outcome and payout follows from the rules.',
};

const MAX_IN_DETAIL = 3;

const STACKED: Discrepancy = {
  check: 'cards',
  field: 'events',
  expected: 'shuffled cards',
  stored: 'chosen cards',
  message: 'The cards were chosen in a sandbox, so this is not a fair round',
};

/** Whether a sandbox chose the cards of the round with these events. */
export const isStacked = (events: readonly object[]): boolean =>
  Array.isArray(events) && events.some((event) => isObject(event) && event.type === 'shoe_stacked');

/** Checks a player's view of an ended round. Altered data fails a check, and never throws. */
export function checkPlay(hashes: Hashes, play: Play): Verdict {
  // A player's view names no format. If no format has these rules, the newest format reports the unknown rule.
  const newest = FORMATS.at(-1) as Format;
  const usesFreeChips =
    Array.isArray(play.events) &&
    play.events.some((event) => isObject(event) && 'grantId' in event);
  const shuffled = formatFor({ ...play.rules }, usesFreeChips) ?? newest;
  const format = isStacked(play.events) ? stackedFormatOf(shuffled) : shuffled;
  return verdictOn(examinePlay(hashes, format, play), format);
}

/** Checks the play, and the terms, players and status around it. It never throws either. */
export function checkRecord(hashes: Hashes, record: RoundRecord): Verdict {
  const unknown = unknownFormatIn(record);
  const malformed = mismatchesInRecord(record)
    .map((fault) => mismatch('actions', fault))
    .map((found) => (unknown ? { ...found, message: `${found.message} (${unknown})` } : found));
  const [by] = malformed;
  if (by) return verdictOn({ discrepancies: malformed, stopped: { checks: REPLAY_CHECKS, by } });

  const format = formatOf(record.format) as Format;
  const { rules, serverSeedHash, serverSeed, events } = record;
  // An altered list of seats may be too long to spread into arguments.
  const clientSeeds = clientSeedsOf(
    record.players.map(({ seats, clientSeed }) => ({
      seats: seats.slice(0, MAX_SEATS),
      clientSeed,
    })),
  );
  const found = examinePlay(hashes, format, {
    rules,
    serverSeedHash,
    serverSeed,
    clientSeeds,
    events,
  });
  if (!found.round) return verdictOn(found, format);
  return verdictOn(
    {
      discrepancies: found.discrepancies.concat(discrepanciesAround(format, record, found.round)),
    },
    format,
  );
}

function verdictOn({ discrepancies: found, stopped }: ReplayResult, format?: Format): Verdict {
  const discrepancies = format?.isStacked ? [STACKED, ...found] : found;
  const checks = REPLAY_CHECKS.map((name): Check => {
    const own = discrepancies.filter(({ check }) => check === name);
    if (own.length > 0) return { name, ok: false, detail: summaryOf(own) };
    if (!stopped?.checks.includes(name)) return { name, ok: true, detail: PASSED[name] };
    return { name, ok: false, detail: `Could not be checked to the end. ${stopped.by.message}` };
  });
  return {
    verified: discrepancies.length === 0,
    doesReplay: found.length === 0,
    checks,
    discrepancies,
  };
}

function summaryOf(discrepancies: Discrepancy[]): string {
  const messages = discrepancies.slice(0, MAX_IN_DETAIL).map(({ message }) => message);
  const more = discrepancies.length - messages.length;
  return [...messages, ...(more > 0 ? [`and ${more} more`] : [])].join('; ');
}
