import type { Schemas } from '../api/types';
import { api, read } from './access';
import { Action } from './action';
import { moneyOf } from './amounts';
import { humanize, pluralize } from './format';
import type { Column } from './grid';
import { Banner, PlayerLink, Progress, RoundLink, Tag, WithBonus } from './parts';
import { IN_DIALOG, useRefreshed } from './refresh';
import { formatTime } from './zone';

type Call = Schemas['WalletCall'];

export const isOwed = ({ type, status }: Call): boolean =>
  type !== 'debit' && (status === 'pending' || status === 'held');

export const isUnconfirmed = (call: Call): boolean => isOwed(call) || call.status === 'resolved';

export function describeAttempts(call: Call): string {
  const { status, attempts, lastError, nextAttemptAt, deliveredAt } = call;
  return [
    `${pluralize(attempts, 'attempt')}.`,
    lastError && `Last failure: ${lastError}.`,
    nextAttemptAt && `Next at ${formatTime(nextAttemptAt)}.`,
    deliveredAt && `Taken at ${formatTime(deliveredAt)}.`,
    status === 'held' && 'Held for review: it is sent only if it is retried.',
    status === 'resolved' && 'Settled by the casino’s staff, and not by the wallet.',
    call.mayBePaidTwice && 'Staff resolved it too, so the player may have been paid twice.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** The list may be old, and staff pay by hand on what a dialog says. */
function CurrentState({ transactionId }: Pick<Call, 'transactionId'>) {
  const loading = useRefreshed(
    () => read(api.GET('/audit/wallet-calls', { params: { query: { transactionId } } })),
    IN_DIALOG,
  );
  const call = loading.data?.items[0];
  if (!call) return <Progress of={loading} />;
  if (isOwed(call)) return <p class="muted">Still owed. {describeAttempts(call)}</p>;
  return (
    <Banner tone="warning" title={`The call is now ${call.status}. Do not pay by hand`}>
      {describeAttempts(call)}
    </Banner>
  );
}

function CallActions({ call }: { call: Call }) {
  const { transactionId, type, amount, currency, playerId } = call;
  const params = { path: { transactionId } };
  const what = `${type} of ${moneyOf(currency).full(amount)} for ${playerId}`;
  const describeResult = (after: Call) =>
    isOwed(after)
      ? `The ${what} is still owed. ${describeAttempts(after)}`
      : `The ${what} is ${after.status}.`;
  const describeResolved = (after: Call) =>
    after.mayBePaidTwice
      ? {
          warning: `The ${what} was already ${after.status}. If you paid by hand, the player may have been paid twice. Your reason is recorded.`,
        }
      : describeResult(after);
  return (
    <div class="row">
      <Action
        scope="money"
        label="Retry"
        send={(reason) =>
          api.POST('/wallet-calls/{transactionId}/retry', { params, body: { reason } })
        }
        done={describeResult}
      >
        <CurrentState transactionId={transactionId} />
        <p>The {what} is sent to the wallet now, under the same id as before.</p>
      </Action>
      <Action
        scope="money"
        label="Resolve"
        send={(reason) =>
          api.POST('/wallet-calls/{transactionId}/resolve', { params, body: { reason } })
        }
        done={describeResolved}
      >
        <CurrentState transactionId={transactionId} />
        <p>
          The {what} is never sent again. <b>This pays nothing.</b>
        </p>
        <p>
          First look in the wallet for <code>{call.debitId ?? transactionId}</code>.{' '}
          {call.debitId
            ? 'That is the debit: if the wallet never took it, or has given it back, the player is owed nothing.'
            : 'If it is there, the player has been paid. If not, pay by hand under that id.'}
        </p>
      </Action>
    </div>
  );
}

export const CALLS: Column<Call>[] = [
  ['Time', ({ createdAt }) => formatTime(createdAt)],
  ['Player', ({ playerId }) => <PlayerLink id={playerId} />, 'text'],
  [
    'Call',
    ({ type, currency, amount, bonusAmount }) => (
      <>
        {humanize(type)} <WithBonus currency={currency} amount={amount} bonus={bonusAmount} />
      </>
    ),
  ],
  [
    'State',
    (call) => (
      <>
        {isOwed(call) ? (
          <Tag of="owed">{call.debitId ? 'perhaps owed' : 'owed'}</Tag>
        ) : (
          <Tag of={call.status} />
        )}{' '}
        {describeAttempts(call)}
        {isOwed(call) && <CallActions call={call} />}
      </>
    ),
    'text',
  ],
  [
    'Transaction',
    ({ transactionId, walletTransactionId }) => (
      <>
        <code>{transactionId}</code>
        {walletTransactionId && (
          <div class="muted">
            The wallet’s id: <code>{walletTransactionId}</code>
          </div>
        )}
      </>
    ),
    'text',
  ],
];

export const CALLS_WITH_ROUND: Column<Call>[] = [
  ...CALLS,
  [
    'Round',
    // A stake that failed may have opened no round.
    ({ roundId, type, status }) =>
      type === 'credit' || status === 'applied' ? (
        <RoundLink id={roundId} />
      ) : (
        <code>{roundId}</code>
      ),
    'text',
  ],
];
