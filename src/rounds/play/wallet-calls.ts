import {
  freeChipsIn,
  type GameEvent,
  isStake,
  wagerLinesOf,
  type WagerTotals,
} from '../../game/engine';
import type { AppliedDebit, CallWager, CreditDetails, Debit, TakenDebit } from '../../wallet';
import type { Outcome } from '../decide/command';
import type { PlayState } from '../decide/play-state';
import { playerIn, seatsOf, type StoredRound } from '../stored/stored-round';

/** What these seats staked or were paid in these events, line by line. */
function wagersIn(
  events: readonly GameEvent[],
  seats: number[],
  total: keyof WagerTotals,
): CallWager[] {
  const chips = freeChipsIn(events);
  return wagerLinesOf(events)
    .filter(({ seat }) => seats.includes(seat))
    .map(({ seat, wager, [total]: amount }) => {
      const chip = wager === 'free_chip' && chips.find((each) => each.seat === seat);
      return { wager, amount, ...(chip && { grantId: chip.grantId }) };
    });
}

/** What must be taken from an operator's wallet before the outcome can be committed, if anything. */
export function debitFor(
  { round, provider, facts }: PlayState,
  { stake, round: after }: Outcome,
): Debit | null {
  if (!stake || !provider.external) return null;
  const {
    by: { operatorId, playerId, sessionId },
    kind,
    amount,
  } = stake;
  // The wallet may still refuse the stake, so the debit must say nothing of the cards.
  const stakes = after.events.slice(round.events.length).filter(isStake);
  return provider.debitFor({
    operatorId,
    playerId,
    currency: round.currency,
    roundId: round.id,
    sessionId,
    gameId: round.gameId,
    tableId: round.tableId,
    kind,
    amount,
    wagers: wagersIn(stakes, seatsOf(after, playerId), 'staked'),
    earlierStakes: debitsOf(facts.debits ?? [], playerId).length,
  });
}

const debitsOf = (debits: AppliedDebit[], playerId: string) =>
  debits.filter((debit) => debit.playerId === playerId);

/** The round's debits once the command is committed. */
export function debitsAfter({ facts }: PlayState, taken: TakenDebit | undefined): AppliedDebit[] {
  const earlier = facts.debits ?? [];
  if (!taken) return earlier;
  const { transactionId: id, playerId } = taken.call;
  return [...earlier, { id, playerId, bonusAmount: taken.answer.bonusAmount ?? null }];
}

export const bonusStakedBy = (debits: AppliedDebit[], playerId: string): number =>
  debitsOf(debits, playerId).reduce((sum, { bonusAmount }) => sum + (bonusAmount ?? 0), 0);

export const creditDetailsOf = (
  round: StoredRound,
  debits: AppliedDebit[],
  playerId: string,
): CreditDetails => ({
  sessionId: playerIn(round, playerId)?.sessionId,
  gameId: round.gameId,
  tableId: round.tableId,
  wagers: wagersIn(round.events, seatsOf(round, playerId), 'paid'),
  debitIds: debitsOf(debits, playerId).map(({ id }) => id),
});
