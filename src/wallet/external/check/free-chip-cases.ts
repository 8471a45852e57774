import { v7 as uuidv7 } from 'uuid';
import { type CallWager, rollbackOf } from '../protocol';
import { betOf, closingOf, stakeAfter } from './calls';
import { type Cases, type CheckRun, STAKE } from './check-run';

async function playChip(check: CheckRun, change = 0) {
  const chip: CallWager = { wager: 'free_chip', amount: 0, grantId: uuidv7() };
  const bet = betOf(check.account, [chip]);
  await check.expectMove(bet, change);
  return { chip, bet };
}

/** Only an operator who grants free chips needs these. A wallet that was written for 1.1.0 may refuse a debit of 0. */
export const FREE_CHIP_CASES: Cases = {
  'takes a free chip’s debit of 0 from a player with no money, and pays its win': async (check) => {
    await check.expectMove(check.bet(check.opening), -check.opening);
    const { chip, bet } = await playChip(check, -check.opening);
    await check.expectMove(closingOf([bet], [{ ...chip, amount: STAKE }]), STAKE - check.opening);
  },
  'takes cash for the double of a free chip': async (check) => {
    const { chip, bet } = await playChip(check);
    const double = stakeAfter(bet, 'double', STAKE);
    await check.expectMove(double, -STAKE);
    await check.expectMove(closingOf([bet, double], [chip, { wager: 'main', amount: STAKE }]), 0);
  },
  'moves nothing for the rollback of a free chip': async (check) =>
    check.expectMove(rollbackOf((await playChip(check)).bet), 0),
};
