import { Facts } from '../common/facts';
import { duration } from '../common/time';
import { pendingBets, totalOf } from './state/bets';
import { phase, round } from './state/round';
import { balance, money, secondsPlayed, session, words } from './state/session';

export function Meters() {
  const staked =
    phase.value === 'betting' ? totalOf(pendingBets.value) : (round.value?.staked ?? 0);
  return (
    <footer>
      <Facts
        of={[
          [words.value.balance, balance.value === null ? '–' : money.value.full(balance.value)],
          [words.value.bet, money.value.full(staked)],
          [words.value.netResult, money.value.signed(session.value.netResult)],
          [words.value.timePlayed, duration(secondsPlayed.value)],
        ]}
      />
    </footer>
  );
}
