import type { RestoreGuardRow } from './restore-guard.entity';

const RECOVER = 'run "ventuno recover"';
const CHOICES = `If it was restored or was behind, ${RECOVER}. If it is a copy for a rehearsal, add --copy. If it has every commit of the old database, add --nothing-lost.`;

/** Why servers take no stakes and call no wallet or witness. */
export const HALTS = {
  lost_commits: `The database has lost commits that it had acknowledged. Play is halted until you ${RECOVER}.`,
  recovering: `Play is halted until "ventuno recover" has finished. If that command was interrupted, run it again.`,
  other_database: `Play is halted, because this is not the database that was last played on. ${CHOICES}`,
  unconfirmed_failover: `Play is halted, because the database was promoted and no server can confirm that it lost nothing. ${CHOICES}`,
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
  /** It lacks a commit of the server that asks. */
  hasLostCommits: boolean;
  /** Another server was running when the stored run ended, and has not checked this run yet. */
  awaitsOtherServer: boolean;
  /** This PostgreSQL was a running standby while the stored run replicated synchronously. */
  wasSynchronousStandby: boolean;
}

/** With `confirmed` and `unconfirmed`, play goes on in a new generation. */
export type Verdict = Halt | 'unchanged' | 'confirmed' | 'unconfirmed';

/** A server that `outlivedRun` was playing in the stored run, so it would have missed any lost commit of its own. */
export function judge(
  found: Inspection,
  server: { outlivedRun: boolean; hasWaited: boolean },
): Verdict {
  if (found.halt) return found.halt;
  if (found.hasLostCommits) return 'lost_commits';
  if (!found.isSameDatabase) return 'other_database';
  if (found.isSameRun) return 'unchanged';
  if (found.awaitsOtherServer && !server.hasWaited) return 'waiting';
  if (server.outlivedRun || found.wasSynchronousStandby) return 'confirmed';
  // Nothing tells a copy of the disk from a restart, and a restart must not need a person.
  return found.isSameTimeline ? 'unconfirmed' : 'unconfirmed_failover';
}
