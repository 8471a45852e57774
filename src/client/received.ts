import type { Round, Session, Turn } from './types';

// Replies and stream events may come in any order, twice, or never. These pure functions fold them.

/** The newest of all that the server has sent. */
export interface Received {
  session: Session;
  rounds: Round[];
  /** Rounds that the server will not show again. */
  gone: string[];
  /** The copy with the highest version among those that have a balance. */
  balanceSource: Round | Session | null;
  /** The highest version at which the wallet did not answer. */
  unansweredVersion: number;
}

/** The part of the state that follows from what the server has sent. */
export interface GameState {
  /** The session, with its `table`. Take the balance from this state, and not from the session. */
  session: Session;
  /** The open round at this table, or else the latest round. */
  round: Round | null;
  /** The latest rounds, oldest first. An animation that lags behind finds its round here. */
  rounds: readonly Round[];
  /** The decision that this player must take now. */
  myTurn: Turn | null;
  /** In minor units. Null until the wallet has answered once. */
  balance: number | null;
  /** The part of `balance` that is bonus money, if the wallet has any. */
  bonusBalance: number | undefined;
  /** The wallet has stopped answering, so `balance` may be out of date. Tell the player. */
  isBalanceLastKnown: boolean;
  /** The reply that gave `balance`. It tells an animation which stakes and payouts are included. */
  balanceSource: Round | Session | null;
  /** Up to this much is on its way to the balance. The balance may include it already. */
  owed: number;
  /** The commitment to the server seed of the next round that takes bets. */
  commitment: string;
  /** The player's rounds of which a part was missed. The client is reading them again. */
  missingRoundIds: readonly string[];
}

const KEPT_ROUNDS = 20;

/** Whether the player has a bet in the round. */
export const isMine = ({ seats }: Pick<Round, 'seats'>): boolean => seats.some(({ mine }) => mine);

/** The numbers of the player's own seats. */
export const seatsOf = ({ seats }: Pick<Round, 'seats'>): number[] =>
  seats.flatMap(({ seat, mine }) => (mine ? seat : []));

export const isMyTurnIn = (round: Round): boolean =>
  round.turn !== null && seatsOf(round).includes(round.turn.seat);

export const startWith = (session: Session): Received =>
  withSession(
    { session, rounds: [], gone: [], balanceSource: null, unansweredVersion: -Infinity },
    session,
  );

export const withSession = (received: Received, session: Session): Received =>
  withBalance(session.now < received.session.now ? received : { ...received, session }, session);

export function withRound(received: Received, round: Round): Received {
  const before = received.rounds.find(({ id }) => id === round.id);
  const rounds =
    before && !isAhead(round, before)
      ? received.rounds
      : latestOf([...received.rounds.filter((other) => other !== before), round]);
  // Another player's round does not tell which of this player's rounds its balance includes.
  return isMine(round) ? withBalance({ ...received, rounds }, round) : { ...received, rounds };
}

export const withoutRound = (received: Received, roundId: string): Received => ({
  ...received,
  rounds: received.rounds.filter(({ id, endedAt }) => id !== roundId || endedAt),
  gone: [...received.gone.slice(-KEPT_ROUNDS), roundId],
});

const writtenAt = (copy: Round | Session) => ('now' in copy ? copy.now : copy.events.at(-1)?.at);

function withBalance(received: Received, copy: Round | Session): Received {
  const { balanceSource: source, unansweredVersion } = received;
  const version = copy.balanceVersion;
  if (version === null) return received;
  if (copy.balance === null)
    return { ...received, unansweredVersion: Math.max(unansweredVersion, version) };
  // Equal versions have the same balance, but the later copy knows better what is owed.
  const isNewer =
    version === source?.balanceVersion
      ? (writtenAt(copy) ?? '') >= (writtenAt(source) ?? '')
      : version > (source?.balanceVersion ?? -Infinity);
  return isNewer ? { ...received, balanceSource: copy } : received;
}

/** After an outage the server extends the deadline without adding an event. */
const isAhead = (round: Round, other: Round): boolean =>
  round.events.length === other.events.length
    ? deadlineOf(round) > deadlineOf(other)
    : round.events.length > other.events.length;

const deadlineOf = ({ turn, bettingClosesAt }: Round) => turn?.deadline ?? bettingClosesAt ?? '';

/** Other players' rounds have their own limit, so that they never push out the player's own. */
function latestOf(rounds: Round[]): Round[] {
  const sorted = rounds.toSorted(
    (a, b) => a.startedAt.localeCompare(b.startedAt) || Number(!a.endedAt) - Number(!b.endedAt),
  );
  const old = [
    ...sorted.filter((round) => isMine(round) && round.endedAt).slice(0, -KEPT_ROUNDS),
    ...sorted.filter((round) => !isMine(round)).slice(0, -KEPT_ROUNDS),
  ];
  return sorted.filter((round) => !old.includes(round));
}

function missingRoundsIn({ rounds, session, gone }: Received): string[] {
  const { lastRoundId, openRoundId, openStake } = session;
  const overtaken = rounds.slice(0, -1).filter((round) => isMine(round) && !round.endedAt);
  const named = [lastRoundId, openRoundId].flatMap((id) => {
    const round = rounds.find((each) => each.id === id);
    const hasStake = round && id === openRoundId && isMine(round) && round.staked >= openStake;
    return id && !round?.endedAt && !hasStake ? id : [];
  });
  return [...new Set([...overtaken.map(({ id }) => id), ...named])].filter(
    (id) => !gone.includes(id),
  );
}

/** Whether the newest session is from before the end of the player's last round. */
export function isSessionBehind({
  rounds,
  session,
}: Pick<GameState, 'rounds' | 'session'>): boolean {
  const last = rounds.findLast(isMine);
  return !!last?.endedAt && (session.now < last.endedAt || session.openRoundId === last.id);
}

/** Uses the session's commitment, unless a round shows that it is out of date. */
function commitmentOf({ rounds, session: { nextServerSeedHash, now } }: Received): string {
  const latest = rounds.at(-1);
  if (!latest) return nextServerSeedHash;
  const isDealt = rounds.some(
    ({ status, fairness }) =>
      status !== 'betting' && fairness.serverSeedHash === nextServerSeedHash,
  );
  if (!isDealt && now > latest.startedAt) return nextServerSeedHash;
  return latest.fairness[latest.status === 'betting' ? 'serverSeedHash' : 'nextServerSeedHash'];
}

export function gameStateOf(received: Received): GameState {
  const { session, rounds, balanceSource, unansweredVersion } = received;
  const round = rounds.at(-1) ?? null;
  const missingRoundIds = missingRoundsIn(received);
  return {
    session,
    round,
    rounds,
    myTurn: round && isMyTurnIn(round) && !missingRoundIds.includes(round.id) ? round.turn : null,
    balance: balanceSource?.balance ?? null,
    bonusBalance: balanceSource?.bonusBalance,
    isBalanceLastKnown: unansweredVersion > (balanceSource?.balanceVersion ?? Infinity),
    balanceSource,
    owed: Math.max(
      session.owed,
      isSessionBehind(received) ? (rounds.findLast(isMine)?.owed ?? 0) : 0,
    ),
    commitment: commitmentOf(received),
    missingRoundIds,
  };
}
