import { isObject, MAX_SEATS } from '../../game/engine';
import { clientSeedsOf, type Hashes } from '../../game/fairness';
import { type Format, formatFor, formatOf, FORMATS } from '../formats';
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

/** Checks a player's view of an ended round. Altered data fails a check, and never throws. */
export function checkPlay(hashes: Hashes, play: Play): Verdict {
  // A player's view names no format. If no format has these rules, the newest format reports the unknown rule.
  const newest = FORMATS.at(-1) as Format;
  const usesFreeChips =
    Array.isArray(play.events) &&
    play.events.some((event) => isObject(event) && 'grantId' in event);
  return verdictOn(
    examinePlay(hashes, formatFor({ ...play.rules }, usesFreeChips) ?? newest, play),
  );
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
  if (!found.round) return verdictOn(found);
  return verdictOn({
    discrepancies: found.discrepancies.concat(discrepanciesAround(format, record, found.round)),
  });
}

function verdictOn({ discrepancies, stopped }: ReplayResult): Verdict {
  const checks = REPLAY_CHECKS.map((name): Check => {
    const own = discrepancies.filter(({ check }) => check === name);
    if (own.length > 0) return { name, ok: false, detail: summaryOf(own) };
    if (!stopped?.checks.includes(name)) return { name, ok: true, detail: PASSED[name] };
    return { name, ok: false, detail: `Could not be checked to the end. ${stopped.by.message}` };
  });
  return { verified: discrepancies.length === 0, checks, discrepancies };
}

function summaryOf(discrepancies: Discrepancy[]): string {
  const messages = discrepancies.slice(0, MAX_IN_DETAIL).map(({ message }) => message);
  const more = discrepancies.length - messages.length;
  return [...messages, ...(more > 0 ? [`and ${more} more`] : [])].join('; ');
}
