import type { Schemas } from '../../api/types';
import { useLoaded } from '../../common/loading';
import { api, read } from '../access';
import { moneyOf } from '../amounts';
import { Filters, PERIOD, periodOf } from '../filters';
import { authorOf, count, pluralize } from '../format';
import { type Column, Grid, moneyColumn } from '../grid';
import { Banner, Download, Panel, Progress, RoundLink, TooLarge } from '../parts';
import { linkTo, type Query, route } from '../route';
import { formatTime } from '../zone';

export const REVENUE: Column<Schemas['RevenueTotal']>[] = [
  ['Rounds', ({ rounds }) => count(rounds), 'number'],
  moneyColumn('Settled stakes', 'stakes'),
  moneyColumn('Payouts', 'payouts'),
  moneyColumn('Revenue', 'grossGamingRevenue'),
  ['Voids', ({ voids }) => count(voids), 'number'],
  moneyColumn('Refunds', 'refunds'),
];

const BY_CURRENCY: Column<Schemas['RevenueTotal']>[] = [['Total', ({ currency }) => currency]];

const BY_DAY: Column<Schemas['RevenueRow']>[] = [
  ['Day', ({ day }) => day],
  ['Table', ({ tableId }) => tableId, 'text'],
];

const BY_WAGER: Column<Schemas['RevenueTotal']>[] = [
  moneyColumn('Main game revenue', 'mainGameRevenue'),
  moneyColumn('Side bet stakes', 'sideBetStakes'),
  moneyColumn('Side bet payouts', 'sideBetPayouts'),
  moneyColumn('Side bet revenue', 'sideBetRevenue'),
];

const hasSideBets = ({ sideBetStakes }: Schemas['RevenueTotal']) => sideBetStakes > 0;

const BY_FUNDING: Column<Schemas['RevenueTotal']>[] = [
  moneyColumn('Cash revenue', 'cashRevenue'),
  moneyColumn('− Free chip payouts', 'freeChipPayouts'),
  moneyColumn('= Revenue', 'grossGamingRevenue'),
  moneyColumn('Bonus money staked', 'bonusStaked'),
];

const hasPromotions = ({ freeChipPayouts, bonusStaked }: Schemas['RevenueTotal']) =>
  freeChipPayouts > 0 || bonusStaked > 0;

const CAMPAIGNS: Column<Schemas['CampaignChips']>[] = [
  [
    'Campaign',
    ({ campaign }) =>
      campaign === null ? (
        'No campaign'
      ) : (
        <a href={linkTo('promotions', { campaign })}>{campaign}</a>
      ),
    'text',
  ],
  ['Granted', ({ granted }) => count(granted), 'number'],
  moneyColumn('Granted value', 'grantedValue'),
  ['Used', ({ used }) => count(used), 'number'],
  moneyColumn('Used value', 'usedValue'),
  ['Expired', ({ expired }) => count(expired), 'number'],
  ['Cancelled', ({ cancelled }) => count(cancelled), 'number'],
  moneyColumn('Cost', 'cost'),
];

const VOIDS: Column<Schemas['VoidedRound']>[] = [
  ['Void round', ({ roundId }) => <RoundLink id={roundId} />],
  ['Time', ({ at }) => formatTime(at)],
  ['By', authorOf, 'text'],
  ['Reason', ({ reason }) => reason, 'text'],
  moneyColumn('Refund', 'refund'),
];

const BOOKS: Column<Schemas['Books']>[] = [
  moneyColumn('Opening', 'openingBalance'),
  moneyColumn('Deposits', 'deposits'),
  moneyColumn('Withdrawals', 'withdrawals'),
  moneyColumn('Stakes placed', 'stakes'),
  moneyColumn('Payouts', 'payouts'),
  moneyColumn('Refunds', 'refunds'),
  moneyColumn('External debits', 'externalDebits'),
  moneyColumn('External credits', 'externalCredits'),
  moneyColumn('Closing', 'closingBalance'),
  moneyColumn('Difference', 'difference'),
  moneyColumn('In-play difference', 'inPlayDifference'),
];

type Stakes = Schemas['Books'] & { settled: number; voided: number; unexplained: number };

/**
 * Revenue counts a stake when it is settled, and the ledger when it is placed. These columns
 * explain the difference.
 */
const STAKES: Column<Stakes>[] = [
  moneyColumn('Settled stakes', 'settled'),
  moneyColumn('+ Voided', 'voided'),
  moneyColumn('+ Open at the end', 'closingInPlay'),
  moneyColumn('− Open at the start', 'openingInPlay'),
  moneyColumn('+ Unexplained', 'unexplained'),
  moneyColumn('= Stakes placed', 'stakes'),
];

function stakesOf(books: Schemas['Books'], { totals }: Schemas['Revenue']): Stakes {
  const { stakes: settled = 0, refunds: voided = 0 } =
    totals.find(({ currency }) => currency === books.currency) ?? {};
  const unexplained = books.stakes - settled - voided - books.closingInPlay + books.openingInPlay;
  return { ...books, settled, voided, unexplained };
}

const CAUSES: Record<string, string | undefined> = {
  unlike_ledger: 'Its stakes or payouts are not those of the ledger.',
  removed: 'The ledger or the log knows of it, but it is gone.',
  missing_from_log: 'It has ended, and is neither sealed nor waiting to be.',
};

const FAULTY_ROUNDS: Column<Schemas['RoundAmiss']>[] = [
  ['Round', ({ roundId }) => <RoundLink id={roundId} />],
  [
    'What is wrong',
    ({ causes }) => causes.map((cause) => CAUSES[cause] ?? cause).join(' '),
    'text',
  ],
];

function faultsIn(books: Schemas['Reconciliation']): string[] {
  const counts: [number, string, string][] = [
    [books.roundsUnlikeLedger, 'round', 'unlike the ledger'],
    [books.roundsRemoved, 'round', 'removed'],
    [books.roundsMissingFromLog, 'round', 'missing from the log'],
    [books.gapsInLog, 'gap', 'in the log'],
    [books.sweep.sumsUnlikeRows, 'set', 'of rollups that differ from the rows'],
  ];
  return [
    ...counts.flatMap(([many, noun, fault]) =>
      many > 0 ? `${pluralize(many, noun)} ${fault}` : [],
    ),
    ...[...books.real, ...books.play].flatMap(({ currency, difference, inPlayDifference }) => [
      ...(difference ? [`balances are out by ${moneyOf(currency).signed(difference)}`] : []),
      ...(inPlayDifference
        ? [`money in play is out by ${moneyOf(currency).signed(inPlayDifference)}`]
        : []),
    ]),
  ];
}

function Verdict({ books }: { books: Schemas['Reconciliation'] }) {
  const owed = [...books.real, ...books.play]
    .flatMap(({ currency, owed }) => (owed > 0 ? moneyOf(currency).full(owed) : []))
    .join(' and ');
  return (
    <>
      {!books.balanced && (
        <Banner tone="failed" title="The books do not balance">
          Found: {faultsIn(books).join('; ') || 'a difference in a currency that is left out'}.
        </Banner>
      )}
      {books.balanced && !owed && (
        <Banner tone="passed" title="The books balance">
          Nothing is owed to players from before the period’s end.
        </Banner>
      )}
      {owed && (
        <Banner
          tone="warning"
          title={
            books.balanced ? 'The books balance, but money is still owed' : 'Money is still owed'
          }
        >
          The operator’s wallet has yet to confirm {owed}. <a href={linkTo('now')}>See the calls</a>
        </Banner>
      )}
      {books.sweep.checkedSince && (
        <p class="muted">
          Up to {formatTime(books.sweep.summedUntil)} this rests on rollups, which were all held
          against their rows since {formatTime(books.sweep.checkedSince)}.{' '}
          <a href={linkTo('reports', { ...route.value.query, full: 'true' })}>Read every row</a>
        </p>
      )}
      {books.roundsAmiss.length > 0 && (
        <Panel
          title={`Rounds that are amiss${books.roundsAmiss.length === 100 ? ': the first 100' : ''}`}
        >
          <Grid rows={books.roundsAmiss} columns={FAULTY_ROUNDS} />
        </Panel>
      )}
    </>
  );
}

const FILES = ['revenue', 'voids', 'reconciliation', 'free-chips'] as const;

interface MoneyReportProps {
  title: string;
  revenue: Schemas['Revenue'];
  books: Schemas['Books'][];
}

function MoneyReport({ title, revenue, books }: MoneyReportProps) {
  if (books.length === 0 && revenue.rows.length === 0) return null;
  return (
    <>
      <Panel title={`${title}: revenue`}>
        <Grid
          rows={revenue.totals}
          columns={[...BY_CURRENCY, ...REVENUE]}
          empty="No round ended in this period."
        />
        <Grid rows={revenue.rows} columns={[...BY_DAY, ...REVENUE]} />
        <Grid rows={revenue.voids} columns={VOIDS} empty="No round was voided." />
      </Panel>
      {revenue.totals.some(hasSideBets) && (
        <Panel title={`${title}: the main game and side bets`}>
          <Grid rows={revenue.totals.filter(hasSideBets)} columns={[...BY_CURRENCY, ...BY_WAGER]} />
          <Grid rows={revenue.rows.filter(hasSideBets)} columns={[...BY_DAY, ...BY_WAGER]} />
        </Panel>
      )}
      {revenue.totals.some(hasPromotions) && (
        <Panel title={`${title}: cash and promotions`}>
          <Grid
            rows={revenue.totals.filter(hasPromotions)}
            columns={[...BY_CURRENCY, ...BY_FUNDING]}
          />
          <Grid rows={revenue.rows.filter(hasPromotions)} columns={[...BY_DAY, ...BY_FUNDING]} />
        </Panel>
      )}
      <Panel title={`${title}: from settled stakes to stakes placed`}>
        <Grid
          rows={books.map((each) => stakesOf(each, revenue))}
          columns={STAKES}
          empty="No money moved."
        />
        <p class="muted">
          The two reports are read a moment apart, so in a period that has not ended, play in
          between shows as unexplained.
        </p>
      </Panel>
      <Panel title={`${title}: players’ balances`}>
        <Grid rows={books} columns={BOOKS} empty="No money moved." />
      </Panel>
    </>
  );
}

const Campaigns = ({ title, rows }: { title: string; rows: Schemas['CampaignChips'][] }) =>
  rows.length > 0 && (
    <Panel title={`${title}: free chips`}>
      <Grid rows={rows} columns={CAMPAIGNS} />
    </Panel>
  );

const inFull = () => ({ full: route.value.query.full === 'true' || undefined });

async function readReports() {
  const { query } = route.value;
  const params = { query: { ...periodOf(query), ...inFull() } };
  const [revenue, books, chips] = await Promise.all([
    read(api.GET('/audit/reports/revenue', { params })),
    read(api.GET('/audit/reports/reconciliation', { params })),
    read(api.GET('/audit/reports/free-chips', { params: { query: periodOf(query) } })),
  ]);
  return { revenue, books, chips };
}

function requestCsv(name: (typeof FILES)[number], typed: Query) {
  const query = {
    ...periodOf(typed),
    ...(['revenue', 'reconciliation'].includes(name) && inFull()),
  };
  return api.GET(`/audit/reports/${name}.csv`, { params: { query }, parseAs: 'blob' });
}

export function Reports() {
  const loading = useLoaded(readReports);
  const { revenue, books, chips } = loading.data ?? {};
  return (
    <>
      <h1>Reports</h1>
      <Filters filters={PERIOD} button="Show">
        {(typed) =>
          FILES.map((name) => (
            <Download key={name} file={`${name}.csv`} from={() => requestCsv(name, typed())}>
              {`${name}.csv`}
            </Download>
          ))
        }
      </Filters>
      <Progress of={loading} />
      {revenue && books && chips && (
        <>
          <Verdict books={books} />
          <TooLarge
            currencies={[revenue, books, chips].flatMap((report) => report.currenciesTooLarge)}
          />
          <MoneyReport title="Real money" revenue={revenue.real} books={books.real} />
          <Campaigns title="Real money" rows={chips.real} />
          <MoneyReport title="Play money" revenue={revenue.play} books={books.play} />
          <Campaigns title="Play money" rows={chips.play} />
        </>
      )}
    </>
  );
}
