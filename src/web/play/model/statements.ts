import type { Round, Session } from '../../api/types';

/** How far the player's own play has come: a stake in a round, or the end of that round. */
export interface PlayPosition {
  roundId: string | null;
  /** Infinite once the round has ended. */
  staked: number;
  /** The position was current at this time or later. */
  at: string;
}

/** A balance from the server, with the play that it certainly includes. */
export interface Statement extends PlayPosition {
  balance: number;
  bonusBalance?: number;
  owed: number;
  /** A session's `owed` covers all rounds. A round's `owed` covers only that round. */
  isOfSession: boolean;
}

const KEPT = 24;

export const positionOf = ({ openRoundId, lastRoundId, openStake, now }: Session): PlayPosition =>
  openRoundId
    ? { roundId: openRoundId, staked: openStake, at: now }
    : { roundId: lastRoundId, staked: Infinity, at: now };

function statementIn(copy: Round | Session): Statement | null {
  const { balance, bonusBalance, owed } = copy;
  if (balance === null) return null;
  if ('now' in copy) return { ...positionOf(copy), balance, bonusBalance, owed, isOfSession: true };
  if (!copy.seats.some(({ mine }) => mine)) return null;
  const staked = copy.endedAt ? Infinity : copy.staked;
  const at = copy.events.at(-1)?.at ?? copy.startedAt;
  return { roundId: copy.id, staked, balance, bonusBalance, owed, isOfSession: false, at };
}

const isAlike = (a: Statement, b: Statement) =>
  a.roundId === b.roundId && a.staked === b.staked && a.isOfSession === b.isOfSession;

/** The list is oldest first. Of two statements at the same position, only the later is kept. */
export function statementsWith(statements: Statement[], copy: Round | Session): Statement[] {
  const made = statementIn(copy);
  if (!made) return statements;
  const alike = statements.find((other) => isAlike(other, made));
  if (alike && (alike.at === made.at ? alike.owed < made.owed : alike.at > made.at))
    return statements;
  return [...statements.filter((other) => other !== alike), made]
    .sort((a, b) => a.at.localeCompare(b.at))
    .slice(-KEPT);
}
