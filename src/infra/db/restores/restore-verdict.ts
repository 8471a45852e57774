import type { RestoreGuardRow } from './restore-guard.entity';

/** A machine comes back from a crash within this time, and a snapshot that is restored is seldom this recent. */
const MAX_CRASH_SECONDS = 600;

const RECOVER = 'run "ventuno recover"';
const CHOICES = `If it was restored or was behind, ${RECOVER}. If it is a copy for a rehearsal, add --copy. If it has every commit of the old database, add --nothing-lost.`;

/** Why servers take no stakes and call no wallet or witness. */
export const HALTS = {
  lost_commits: `The database has lost commits that it had acknowledged. Play is halted until you ${RECOVER}.`,
  recovering: `Play is halted until "ventuno recover" has finished. If that command was interrupted, run it again.`,
  other_database: `Play is halted, because this is not the database that was last played on. ${CHOICES}`,
  unconfirmed_failover: `Play is halted, because the database was promoted and no server can confirm that it lost nothing. ${CHOICES}`,
  unconfirmed_restart: `Play is halted, because the database stopped long ago in the middle of play. It may be an old snapshot of the disk. ${CHOICES}`,
  waiting:
    'PostgreSQL has restarted or failed over, and the servers are checking that it lost nothing.',
};

export type Halt = keyof typeof HALTS;

export interface Inspection extends Pick<
  RestoreGuardRow,
  'generation' | 'unconfirmedGeneration' | 'recoveredGeneration' | 'halt'
> {
  /** The present run, which may not be the stored one. */
  run: string;
  isSameDatabase: boolean;
  isSameRun: boolean;
  isSameTimeline: boolean;
  /** It is the same database or its `pg_upgrade`, and not a restored dump. */
  hasSameTables: boolean;
  /** It is another database, but has no operator, and so nothing that could be lost. */
  isEmptyCopy: boolean;
  /** How long ago the stored run ended with a server still running. Null if its last server was stopped. */
  secondsSinceCutOff: number | null;
  /** It lacks a commit of the server that asks. */
  hasLostCommits: boolean;
  /** Another server was running when the stored run ended, and has not checked this run yet. */
  awaitsOtherServer: boolean;
  /** This PostgreSQL was a running standby while the stored run had one standby, a synchronous one. */
  wasSynchronousStandby: boolean;
}

/** With `confirmed` and `unconfirmed`, play goes on in a new generation. */
export type Verdict = Halt | 'unchanged' | 'confirmed' | 'unconfirmed';

/** A server that `outlivedRun` was playing in the stored run, so it would have missed any lost commit of its own. */
export function judge(
  found: Inspection,
  server: { outlivedRun: boolean; hasWaited: boolean; isEmbedded: boolean },
): Verdict {
  if (found.halt) return found.halt;
  if (found.hasLostCommits) return 'lost_commits';
  if (found.isSameDatabase && found.isSameRun) return 'unchanged';
  if (found.isEmptyCopy || server.isEmbedded) return 'confirmed';
  if (!found.isSameDatabase) return 'other_database';
  if (found.awaitsOtherServer && !server.hasWaited) return 'waiting';
  if (server.outlivedRun || found.wasSynchronousStandby) return 'confirmed';
  if (!found.isSameTimeline) return 'unconfirmed_failover';
  // Only its age tells a copy of the disk from a restart, and a restart must not need a person.
  return (found.secondsSinceCutOff ?? 0) > MAX_CRASH_SECONDS
    ? 'unconfirmed_restart'
    : 'unconfirmed';
}
