import type { Schemas } from '../../api/types';
import { moneyOf } from '../amounts';
import { CALLS, describeAttempts, isOwed, isUnconfirmed } from '../call-list';
import { humanize } from '../format';
import { type Column, Grid } from '../grid';
import { Banner, Panel, PlayerLink, Tag } from '../parts';
import { formatTime } from '../zone';

type Audit = Schemas['RoundAudit'];

/**
 * The ledger shows a payout as soon as the round ends. These banners warn that the operator's
 * wallet has not confirmed it.
 */
export const Unpaid = ({ walletCalls }: Audit) => (
  <>
    {walletCalls.filter(isUnconfirmed).map((call) => {
      const sum = `${call.type === 'rollback' ? 'Up to ' : ''}${moneyOf(call.currency).full(call.amount)}`;
      const title = isOwed(call)
        ? `${sum} is still owed to ${call.playerId}`
        : `${sum} for ${call.playerId} was settled by the casino’s staff`;
      return (
        <Banner key={call.transactionId} tone="warning" title={title}>
          The operator’s wallet has not confirmed the {call.type}. {describeAttempts(call)}
        </Banner>
      );
    })}
  </>
);

export function Ledger({ ledger, walletCalls }: Audit) {
  const rows = ledger.map((entry) => {
    const call = walletCalls.find(({ transactionId }) => transactionId === entry.id);
    return { ...entry, call, balanceAfter: entry.balanceAfter ?? call?.balanceAfter ?? null };
  });
  const balance = (currency: string, amount: number | null) =>
    amount === null ? 'Not known' : moneyOf(currency).full(amount);
  const columns: Column<(typeof rows)[number]>[] = [
    [
      'Time',
      ({ at, call }) => (
        <>
          {formatTime(at)}
          {call?.deliveredAt && <div class="muted">Confirmed {formatTime(call.deliveredAt)}</div>}
        </>
      ),
    ],
    ['Player', ({ playerId }) => <PlayerLink id={playerId} />, 'text'],
    [
      'Kind',
      ({ kind, call }) => (
        <>
          {humanize(kind)} {call && isOwed(call) && <Tag of="owed" />}
        </>
      ),
    ],
    [
      'Balance before',
      // After a retry this is unknown, because an earlier attempt may have moved the money.
      ({ currency, balanceAfter: after, amount, call }) =>
        balance(currency, after === null || (call?.attempts ?? 1) > 1 ? null : after - amount),
      'number',
    ],
    ['Amount', ({ currency, amount }) => moneyOf(currency).signed(amount), 'number'],
    ['Balance after', ({ currency, balanceAfter }) => balance(currency, balanceAfter), 'number'],
  ];
  return (
    <Panel title="Ledger">
      <Grid rows={rows} columns={columns} empty="The ledger has no entry for this round." />
      {walletCalls.length > 0 && <h3>Calls to the operator’s wallet</h3>}
      <Grid rows={walletCalls} columns={CALLS} />
    </Panel>
  );
}
