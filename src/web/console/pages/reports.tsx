import { useLoaded } from '../../common/loading';
import { api, read } from '../access';
import { type Filter, Filters, PERIOD, periodOf } from '../filters';
import { capitalised } from '../format';
import { Download, Progress, TooLarge } from '../parts';
import { BalancePanels } from '../reports/balances';
import { Campaigns } from '../reports/campaigns';
import { RevenuePanels } from '../reports/revenue';
import { TopPlayers } from '../reports/top-players';
import { BooksVerdict } from '../reports/verdict';
import { type Query, route } from '../route';

const FILES = ['revenue', 'players', 'voids', 'reconciliation', 'free-chips'] as const;

const FILTERS: Filter[] = [...PERIOD, { name: 'full', label: 'Read every row', type: 'checkbox' }];

const summedIn = (query: Query) => ({
  ...periodOf(query),
  full: query.full === 'true' || undefined,
});

async function readReports() {
  const { query } = route.value;
  const params = { query: summedIn(query) };
  const [revenue, books, chips, top] = await Promise.all([
    read(api.GET('/audit/reports/revenue', { params })),
    read(api.GET('/audit/reports/reconciliation', { params })),
    read(api.GET('/audit/reports/free-chips', { params: { query: periodOf(query) } })),
    read(api.GET('/audit/reports/top-players', { params })),
  ]);
  return { revenue, books, chips, top };
}

function requestCsv(name: (typeof FILES)[number], typed: Query) {
  const query = ['revenue', 'players', 'reconciliation'].includes(name)
    ? summedIn(typed)
    : periodOf(typed);
  return api.GET(`/audit/reports/${name}.csv`, { params: { query }, parseAs: 'blob' });
}

type Loaded = Awaited<ReturnType<typeof readReports>>;

function MoneyReport({ money, revenue, books, chips, top }: Loaded & { money: 'real' | 'play' }) {
  const title = `${capitalised(money)} money`;
  return (
    <>
      {books[money].length + revenue[money].rows.length > 0 && (
        <>
          <RevenuePanels title={title} revenue={revenue[money]} />
          <TopPlayers title={title} {...top[money]} />
          <BalancePanels title={title} revenue={revenue[money]} books={books[money]} />
        </>
      )}
      <Campaigns title={title} rows={chips[money]} />
    </>
  );
}

export function Reports() {
  const loading = useLoaded(readReports);
  const reports = loading.data;
  return (
    <>
      <h1>Reports</h1>
      <Filters filters={FILTERS} button="Show">
        {(typed) =>
          FILES.map((name) => (
            <Download key={name} file={`${name}.csv`} from={() => requestCsv(name, typed())}>
              {`${name}.csv`}
            </Download>
          ))
        }
      </Filters>
      <Progress of={loading} />
      {reports && (
        <>
          <BooksVerdict books={reports.books} />
          <TooLarge
            currencies={Object.values(reports).flatMap((report) => report.currenciesTooLarge)}
          />
          <MoneyReport money="real" {...reports} />
          <MoneyReport money="play" {...reports} />
        </>
      )}
    </>
  );
}
