import { useRef, useState } from 'preact/hooks';
import type { Schemas } from '../api/types';
import { useLoaded } from '../common/loading';
import { api, read } from './access';
import { Action } from './action';
import { moneyOf } from './amounts';
import { isOwed } from './call-list';
import { count, pluralize } from './format';
import { Progress } from './parts';
import { readPages } from './refresh';

type Call = Schemas['WalletCall'];

/** Together these are the most calls that the API retries at once. */
const [PAGE, PAGES] = [200, 5];

const loadStuck = () =>
  readPages(
    (cursor) => read(api.GET('/wallet-calls', { params: { query: { limit: PAGE, cursor } } })),
    PAGES,
  );

function describeCalls(calls: Call[]): string {
  const sums = new Map<string, number>();
  for (const { currency, amount } of calls) sums.set(currency, (sums.get(currency) ?? 0) + amount);
  const amounts = [...sums].map(([currency, sum]) => moneyOf(currency).full(sum)).join(' and ');
  return `${pluralize(calls.length, 'call')}${amounts && `, for ${amounts}`}`;
}

function Choice({ onChoose }: { onChoose: (calls: Call[]) => void }) {
  const loading = useLoaded(loadStuck);
  const [includesHeld, setIncludesHeld] = useState(false);
  const owed = loading.data?.items.filter(isOwed) ?? [];
  const held = owed.filter(({ status }) => status === 'held');
  const chosen = owed.filter(({ status }) => includesHeld || status !== 'held');
  onChoose(chosen);
  if (!loading.data) return <Progress of={loading} />;
  return (
    <>
      <p>
        The wallet is sent <b>{describeCalls(chosen)}</b>. Each call keeps its id, so the wallet
        pays it only once.
      </p>
      {held.length > 0 && (
        <label>
          <input
            type="checkbox"
            checked={includesHeld}
            onChange={({ currentTarget }) => setIncludesHeld(currentTarget.checked)}
          />{' '}
          Include what is held for review after a restore: {describeCalls(held)}
        </label>
      )}
      {loading.data.nextCursor && (
        <p>
          Only the newest {count(PAGE * PAGES)} stuck calls are counted. Retry again when those have
          been delivered.
        </p>
      )}
    </>
  );
}

/** Only the calls that the dialog has counted are sent. */
export function RetryAll() {
  const chosen = useRef<Call[]>([]);
  const send = (reason: string) => {
    const transactionIds = chosen.current.map(({ transactionId }) => transactionId);
    if (transactionIds.length === 0) throw new Error('No call is chosen.');
    return api.POST('/wallet-calls/retry', { body: { transactionIds, reason } });
  };
  return (
    <div class="row">
      <Action
        scope="money"
        label="Retry all"
        send={send}
        done={({ retried, skipped }) =>
          `Sending ${pluralize(retried, 'call')} again.${skipped > 0 ? ` Left out as no longer owed: ${pluralize(skipped, 'call')}.` : ''}`
        }
      >
        <Choice onChoose={(calls) => (chosen.current = calls)} />
      </Action>
    </div>
  );
}
