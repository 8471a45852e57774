import type { Schemas } from '../../api/types';
import { useLoaded } from '../../common/loading';
import { api, read } from '../access';
import { moneyOf } from '../amounts';
import { Filters, PERIOD, periodOf } from '../filters';
import { count } from '../format';
import { type Column, Grid, moneyColumn } from '../grid';
import { Banner, Download, Panel, PlayerLink, Progress, TooLarge } from '../parts';
import { linkTo, type Query, route } from '../route';
import { formatTime } from '../zone';

export const statementLink = (playerId: string, period: Query): string =>
  linkTo('players', { playerId, view: 'statement', ...period });

/** The net is the player's, so a loss is negative. */
export const RESULT: Column<Omit<Schemas['TopPlayer'], 'playerId'>>[] = [
  ['Rounds', ({ rounds }) => count(rounds), 'number'],
  moneyColumn('Stakes', 'stakes'),
  moneyColumn('Wins', 'payouts'),
  ['Net', ({ currency, net }) => <b>{moneyOf(currency).signed(net)}</b>, 'number'],
];

type Total = Schemas['StatementTotal'];

const RARE = [
  ['Wins of free chips', 'freeChipPayouts'],
  ['Refunds of voids', 'refunds'],
  ['Still owed', 'owed'],
] as const;

const sumsIn = (totals: Total[]): Column<Total>[] => [
  ...RESULT,
  moneyColumn('Deposits', 'deposits'),
  moneyColumn('Withdrawals', 'withdrawals'),
  ...RARE.filter(([, field]) => totals.some((total) => total[field] > 0)).map(([title, field]) =>
    moneyColumn(title, field),
  ),
];

function describeNet({ currency, net }: Total): string {
  if (net === 0) return `broke even in ${currency}`;
  return `${net > 0 ? 'won' : 'lost'} ${moneyOf(currency).full(Math.abs(net))}`;
}

interface StatementProps extends Pick<Schemas['StatementReport'], 'playerId'> {
  title: string;
  statement: Schemas['Statement'];
}

function Statement({ title, playerId, statement: { totals, days, sessions } }: StatementProps) {
  if (totals.length === 0) return null;
  const sums = sumsIn(totals);
  const results = totals.filter(({ rounds }) => rounds > 0).map(describeNet);
  const roundsOf = (query: Query) =>
    linkTo('rounds', { ...route.value.query, view: undefined, playerId, ...query });
  // The period's first and last day may begin or end at a time.
  const roundsOn = (
    { day, currency }: Schemas['StatementDay'],
    { from, fromTime, to, toTime } = route.value.query,
  ) =>
    roundsOf({
      currency,
      from: day,
      fromTime: day === from ? fromTime : undefined,
      to: day,
      toTime: day === to ? toTime : undefined,
    });
  return (
    <>
      <Panel title={`${title}: totals`}>
        {results.length > 0 && (
          <Banner tone="neutral" title={`The player ${results.join(' and ')}`} />
        )}
        <Grid rows={totals} columns={[['Currency', ({ currency }) => currency], ...sums]} />
      </Panel>
      <Panel title={`${title}: by day`}>
        <Grid
          rows={days}
          columns={[['Day', (row) => <a href={roundsOn(row)}>{row.day}</a>], ...sums]}
        />
      </Panel>
      <Panel title={`${title}: by session`}>
        <Grid
          rows={sessions}
          columns={[
            ['First round', ({ firstRoundAt }) => formatTime(firstRoundAt)],
            ['Last round', ({ lastRoundAt }) => formatTime(lastRoundAt)],
            ['Table', ({ tableId }) => tableId, 'text'],
            ...RESULT,
            [
              'Session',
              ({ sessionId }) => (
                <a href={roundsOf({ sessionId })}>
                  <code>{sessionId}</code>
                </a>
              ),
            ],
          ]}
          empty="No round ended in this period."
        />
      </Panel>
    </>
  );
}

export function StatementPage({ playerId }: { playerId: string }) {
  const paramsOf = (period: Query) => ({ path: { playerId }, query: periodOf(period) });
  const loading = useLoaded(async () =>
    read(api.GET('/audit/players/{playerId}/statement', { params: paramsOf(route.value.query) })),
  );
  const csvOf = (typed: Query) =>
    api.GET('/audit/players/{playerId}/statement.csv', {
      params: paramsOf(typed),
      parseAs: 'blob',
    });
  const report = loading.data;
  return (
    <>
      <h1>
        Statement{' '}
        <code>
          <PlayerLink id={playerId} />
        </code>
      </h1>
      <Filters filters={PERIOD} kept={{ playerId, view: 'statement' }} button="Show">
        {(typed) => (
          <Download file="statement.csv" from={() => csvOf(typed())}>
            The days as CSV
          </Download>
        )}
      </Filters>
      <Progress of={loading} />
      {report && (
        <>
          <TooLarge currencies={report.currenciesTooLarge} />
          <Statement title="Real money" playerId={playerId} statement={report.real} />
          <Statement title="Play money" playerId={playerId} statement={report.play} />
          {[report.real.totals, report.play.totals, report.currenciesTooLarge].flat().length ===
            0 && (
            <Banner
              tone="neutral"
              title="The player has no round, deposit or withdrawal in this period"
            />
          )}
          <p class="muted">
            A win includes its stake. A round counts on the day that it ends, so an open round is
            not counted. Deposits and withdrawals in the operator’s own wallet are not known here.
          </p>
        </>
      )}
    </>
  );
}
