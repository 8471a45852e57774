import { Facts } from '../common/facts';
import { formatDuration } from '../common/time';
import { pending, totalOf } from './state/bets';
import { money, secondsPlayed, session, table, words } from './state/session';
import { view } from './state/view';

export function Meters() {
  const { balance, staked, netResult } = view.value;
  const { displayIds } = session.value;
  // A shared table may deal before the player confirms, so unconfirmed chips do not count.
  const bet = staked || (table.value.mode === 'solo' ? totalOf(pending.value) : 0);
  return (
    <footer>
      <Facts
        of={[
          [words.value.balance, balance === null ? '…' : money.value.full(balance)],
          [words.value.bet, money.value.full(bet)],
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
