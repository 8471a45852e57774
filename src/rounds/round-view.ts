import { type Format, formatOf, withoutSession } from '../evidence';
import { type Felt, feltAfter, type Rules, viewOfFelt } from '../game/engine';
import { clientSeedsOf, seatSeedsOf } from '../game/fairness';
import { Refusal, secondsBetween } from '../infra/common';
import type { SessionCaller } from '../operators';
import type { PastRound } from './decide/play-state';
import type { RoundView } from './round.dto';
import { playerIn, seatsOf, type StoredRound, totalsOfPlayer } from './stored/stored-round';

/** A watcher's page may have been reloaded, into a new session, as the round ended. */
const JUST_ENDED_SECONDS = 300;

/** A player sees their own rounds, and those of a shared table that they could have watched. */
export function checkVisible(
  { round, config }: Pick<PastRound, 'round' | 'config'>,
  { playerId, tableId, startedAt }: SessionCaller,
): void {
  const isInView =
    config.terms.mode === 'shared' &&
    round.tableId === tableId &&
    (!round.endedAt || secondsBetween(round.endedAt, startedAt) < JUST_ENDED_SECONDS);
  if (!isInView && !playerIn(round, playerId)) {
    throw new Refusal('not_found', `There is no round ${round.id}.`);
  }
}

/** The viewer's money, which the round's own rows do not hold. */
export type Funds = Pick<RoundView, 'balance' | 'bonusBalance' | 'balanceVersion' | 'owed'>;

export type Layout = Pick<RoundView, 'dealer' | 'seats' | 'turn'>;

/** Throws if the stored events are not those of any round. */
export function layoutOf(round: StoredRound, rules: Rules, playerId: string): Layout {
  const mine = seatsOf(round, playerId);
  const format = formatOf(round.format);
  if (!format) throw new Error(`its format, ${round.format}, is from a later release`);
  const felt = feltAfter(round.events);
  const { dealer, seats } = viewOfFelt(felt);
  return {
    dealer,
    seats: seats.map(({ seat, bet, grantId, insurance, sideBets, hands }) => ({
      seat,
      mine: mine.includes(seat),
      bet,
      grantId,
      insurance,
      sideBets,
      hands,
    })),
    turn: turnOf(round, format, rules, felt),
  };
}

/** Built field by field from events, with no seed at hand: it has nothing hidden to leak. */
export function viewOfRound(
  round: StoredRound,
  { dealer, seats, turn }: Layout,
  playerId: string,
  { balance, bonusBalance, balanceVersion, owed }: Funds,
): RoundView {
  const player = playerIn(round, playerId);
  const { staked, paid } = player ? totalsOfPlayer(round, player) : { staked: 0, paid: 0 };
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
    events: round.events.map(withoutSession),
    fairness: {
      serverSeedHash: round.serverSeedHash,
      clientSeeds: clientSeedsOf(round.players),
      seatSeeds: seatSeedsOf(round.players),
      serverSeed: round.serverSeed,
      nextServerSeedHash: round.nextServerSeedHash,
    },
    staked,
    paid,
    balance,
    bonusBalance,
    balanceVersion,
    owed,
    startedAt: round.startedAt,
    endedAt: round.endedAt,
  };
}

function turnOf(
  { status, events, deadline }: StoredRound,
  format: Format,
  rules: Rules,
  felt: Felt,
): RoundView['turn'] {
  if (deadline === null || status === 'betting') return null;
  const step = events.filter(({ type }) => type === 'action_taken').length;
  const turn = format.turnAt(rules, felt, status, step);
  return turn && { step, seat: turn.seat, hand: turn.hand, deadline, options: turn.options };
}
