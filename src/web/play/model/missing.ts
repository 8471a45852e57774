import { type ClientState, isMine } from './client-state';
import { positionOf } from './statements';

/** The player's own rounds of which the page has missed a part, and must read again. */
export function missingRounds({ rounds, sessions, gone }: ClientState): string[] {
  const overtaken = rounds
    .slice(0, -1)
    .flatMap(({ round }) => (isMine(round) && !round.endedAt ? round.id : []));
  const named = sessions.slice(-1).flatMap((session) =>
    [{ roundId: session.lastRoundId, staked: Infinity }, positionOf(session)].flatMap(
      ({ roundId, staked }) => {
        const round = rounds.find((tracked) => tracked.round.id === roundId)?.round;
        const hasStake = round && isMine(round) && round.staked >= staked;
        return roundId && !round?.endedAt && !hasStake ? roundId : [];
      },
    ),
  );
  return [...new Set([...overtaken, ...named])].filter((id) => !gone.includes(id));
}

/** Whether the newest session is from before the end of the player's last round. */
export function isSessionMissing({ rounds, sessions }: ClientState): boolean {
  const last = rounds.findLast(({ round }) => isMine(round))?.round;
  const session = sessions.at(-1);
  if (!session || !last?.endedAt) return false;
  return session.now < last.endedAt || session.openRoundId === last.id;
}
