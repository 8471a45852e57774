import type { SessionCaller } from '../access/caller';
import { type Felt, feltAfter } from '../engine/felt';
import { viewOfFelt } from '../engine/felt-view';
import type { Rules } from '../engine/rules';
import { handTurn, insuranceTurn } from '../engine/turn';
import type { RecordedEvent } from '../evidence/record';
import { clientSeedsOf } from '../fairness/seeds';
import { Refusal } from '../platform/refusal';
import type { RoundView } from './round.dto';
import { isShared } from './stored/commitment.entity';
import { playerIn, revealedSeedOf, takingsOfPlayer, type StoredRound } from './stored/stored-round';

/** A player sees their own rounds, and at a shared table the one that is on it now. */
export function checkVisible(round: StoredRound, { playerId, tableId }: SessionCaller): void {
  const isOnTheTable = isShared(round) && round.tableId === tableId && !round.endedAt;
  if (!isOnTheTable && !playerIn(round, playerId)) {
    throw new Refusal('not_found', `There is no round ${round.id}.`);
  }
}

export type Layout = Pick<RoundView, 'dealer' | 'seats' | 'turn'>;

/** Throws if the stored events are not those of any round. */
export function layoutOf(round: StoredRound, rules: Rules, playerId: string): Layout {
  const mine = playerIn(round, playerId)?.seats ?? [];
  const felt = feltAfter(round.events);
  const { dealer, seats } = viewOfFelt(felt);
  return {
    dealer,
    seats: seats.map(({ seat, bet, insurance, hands }) => ({
      seat,
      mine: mine.includes(seat),
      bet,
      insurance,
      hands,
    })),
    turn: turnOf(round, rules, felt),
  };
}

/** Built field by field from events, with no seed at hand: it has nothing hidden to leak. */
export function viewOfRound(
  round: StoredRound,
  { dealer, seats, turn }: Layout,
  playerId: string,
  balance: number | null,
): RoundView {
  const player = playerIn(round, playerId);
  const { staked, paid } = player ? takingsOfPlayer(round, player) : { staked: 0, paid: 0 };
  return {
    id: round.id,
    tableId: round.tableId,
    gameId: round.gameId,
    currency: round.currency,
    status: round.status,
    dealer,
    seats,
    turn,
    bettingClosesAt: round.status === 'betting' ? round.deadline : null,
    events: round.events.map(unsigned),
    fairness: {
      serverSeedHash: round.serverSeedHash,
      clientSeeds: clientSeedsOf(round.players),
      serverSeed: revealedSeedOf(round),
      nextServerSeedHash: round.nextServerSeedHash,
    },
    staked,
    paid,
    balance,
    startedAt: round.startedAt,
    endedAt: round.endedAt,
  };
}

function turnOf(
  { status, events, deadline }: StoredRound,
  rules: Rules,
  felt: Felt,
): RoundView['turn'] {
  if (deadline === null || status === 'betting') return null;
  const step = events.filter(({ type }) => type === 'action_taken').length;
  const turn = (status === 'insurance' ? insuranceTurn : handTurn)(rules, felt, step);
  return turn && { step, seat: turn.seat, hand: turn.hand, deadline, options: turn.options };
}

/** Which session took a decision is for the auditor alone. */
function unsigned(event: RecordedEvent): RecordedEvent {
  if (event.type !== 'action_taken') return event;
  const { seq, type, at, step, seat, hand, action, amount, by } = event;
  return { seq, type, at, step, seat, hand, action, amount, by };
}
