import { type Fact, Facts } from '../common/facts';
import { formatDuration } from '../common/time';
import { freeValueOf, ownFreeChipsIn } from './model/free-chips';
import { describeStake } from './sentences';
import { pending, sumCashStakes } from './state/bets';
import { money, secondsPlayed, session, table, words } from './state/session';
import { view } from './state/view';

export function Meters() {
  const { balance, isBalanceLastKnown, bonusBalance, round, mySeats, staked, netResult } =
    view.value;
  const { displayIds } = session.value;
  // A shared table may deal before the player confirms, so unconfirmed chips do not count.
  const placed = table.value.mode === 'solo' ? pending.value : [];
  const [cash, bets] =
    round && mySeats.length > 0 ? [staked, ownFreeChipsIn(round)] : [sumCashStakes(placed), placed];
  const bonus: Fact[] =
    bonusBalance === undefined ? [] : [[words.value.bonusBalance, money.value.full(bonusBalance)]];
  return (
    <footer>
      <Facts
        of={[
          [
            words.value[isBalanceLastKnown ? 'lastKnownBalance' : 'balance'],
            balance === null ? '…' : money.value.full(balance),
          ],
          ...bonus,
          [words.value.bet, describeStake(cash, freeValueOf(bets), 'full')],
          [words.value.netResult, money.value.signed(netResult)],
          [words.value.timePlayed, formatDuration(secondsPlayed.value)],
        ]}
      />
      {displayIds.length > 0 && (
        <p class="ids muted">
          {displayIds.map(({ label, value }, place) => (
            <span key={place}>
              {label} <b>{value}</b>
            </span>
          ))}
        </p>
      )}
    </footer>
  );
}
