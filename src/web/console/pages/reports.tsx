import type { Schemas } from '../../api/types';
import { useLoaded } from '../../common/loading';
import { api, read } from '../access';
import { Filters, queryOf, REPORT_PERIOD } from '../filters';
import { count, moment, moneyOf } from '../format';
import { type Column, Grid } from '../grid';
import { Banner, Download, Panel, Progress } from '../parts';
import { linkTo } from '../route';

const amount = <Field extends string>(
  title: string,
  field: Field,
): Column<Record<Field, number> & { currency: string }> => [
  title,
  (row) => moneyOf(row.currency).full(row[field]),
  'number',
];

const TAKINGS: Column<Schemas['RevenueTotal']>[] = [
  ['Rounds', ({ rounds }) => count(rounds), 'number'],
  amount('Stakes', 'stakes'),
  amount('Payouts', 'payouts'),
  amount('Revenue', 'grossGamingRevenue'),
  ['Voids', ({ voids }) => count(voids), 'number'],
  amount('Refunds', 'refunds'),
];

const BY_DAY: Column<Schemas['RevenueRow']>[] = [
  ['Day', ({ day }) => day],
  ['Table', ({ tableId }) => tableId, 'text'],
  ...TAKINGS,
];

const VOIDS: Column<Schemas['VoidedRound']>[] = [
  [
    'Void round',
    ({ roundId }) => (
      <a href={linkTo('rounds', { roundId })}>
        <code>{roundId}</code>
      </a>
    ),
  ],
  ['Time (UTC)', ({ at }) => moment(at)],
  ['Reason', ({ reason }) => reason, 'text'],
  amount('Refund', 'refund'),
];

const BOOKS: Column<Schemas['Books']>[] = [
  amount('Opening', 'openingBalance'),
  amount('Deposits', 'deposits'),
  amount('Withdrawals', 'withdrawals'),
  amount('Stakes', 'stakes'),
  amount('Payouts', 'payouts'),
  amount('Refunds', 'refunds'),
  amount('External debits', 'externalDebits'),
  amount('External credits', 'externalCredits'),
  amount('Closing', 'closingBalance'),
  amount('Difference', 'difference'),
  amount('In-play difference', 'inPlayDifference'),
];

const FILES = ['revenue', 'voids', 'reconciliation'] as const;

function Takings({
  title,
  revenue,
  books,
}: {
  title: string;
  revenue: Schemas['Revenue'];
  books: Schemas['Books'][];
}) {
  if (books.length === 0 && revenue.rows.length === 0) return null;
  return (
    <>
      <Panel title={`${title}: revenue`}>
        <Grid
          rows={revenue.totals}
          columns={[['Total', ({ currency }) => currency], ...TAKINGS]}
          empty="No round ended in this period."
        />
        {revenue.rows.length > 0 && <Grid rows={revenue.rows} columns={BY_DAY} empty="" />}
        <Grid rows={revenue.voids} columns={VOIDS} empty="No round was voided." />
      </Panel>
      <Panel title={`${title}: players’ balances`}>
        <Grid rows={books} columns={BOOKS} empty="No money moved." />
      </Panel>
    </>
  );
}

export function Reports() {
  const params = { query: queryOf(REPORT_PERIOD) };
  const loading = useLoaded(
    () =>
      Promise.all([
        read(api.GET('/audit/reports/revenue', { params })),
        read(api.GET('/audit/reports/reconciliation', { params })),
      ]),
    [],
  );
  const [revenue, books] = loading.data ?? [];
  return (
    <>
      <h1>Reports</h1>
      <Filters filters={REPORT_PERIOD} button="Show" />
      <div class="row">
        {FILES.map((name) => (
          <Download
            key={name}
            file={`${name}.csv`}
            from={() => api.GET(`/audit/reports/${name}.csv`, { params, parseAs: 'blob' })}
          >
            {`${name}.csv`}
          </Download>
        ))}
      </div>
      <Progress of={loading} />
      {revenue && books && (
        <>
          <Banner
            tone={books.balanced ? 'passed' : 'failed'}
            title={books.balanced ? 'The books balance' : 'The books do not balance'}
          >
            Rounds missing from the log: {count(books.roundsMissingFromLog)}. Unlike the ledger:{' '}
            {count(books.roundsUnlikeLedger)}. Removed: {count(books.roundsRemoved)}. Gaps in the
            log: {count(books.gapsInLog)}.
          </Banner>
          <Takings title="Real money" revenue={revenue.real} books={books.real} />
          <Takings title="Play money" revenue={revenue.play} books={books.play} />
        </>
      )}
    </>
  );
}
