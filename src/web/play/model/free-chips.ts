import { type Round, seatsOf } from '#client';
import { type FreeChip, freeChipsIn } from '../../../game/engine';
import type { Bet, FreeChips } from '../../api/types';

export const ownFreeChipsIn = (round: Round): FreeChip[] =>
  freeChipsIn(round.events).filter(({ seat }) => seatsOf(round).includes(seat));

export const freeValueOf = (bets: readonly Bet[]): number =>
  bets.reduce((sum, { amount, grantId }) => sum + (grantId ? amount : 0), 0);

export const countChipsOf = (grantId: string, bets: readonly Bet[]): number =>
  bets.filter((bet) => bet.grantId === grantId).length;

/** Leaves out each bet whose free chip the player does not have. */
export const keepCovered = (bets: readonly Bet[], freeChips: readonly FreeChips[]): Bet[] =>
  bets.filter(
    ({ grantId }, place) =>
      !grantId ||
      countChipsOf(grantId, bets.slice(0, place)) <
        (freeChips.find((each) => each.grantId === grantId)?.remaining ?? 0),
  );

export const areCovered = (bets: readonly Bet[], freeChips: readonly FreeChips[]): boolean =>
  keepCovered(bets, freeChips).length === bets.length;
