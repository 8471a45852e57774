import type { Schemas } from '../../api/types';
import { useLoaded, usePages } from '../../common/loading';
import { api, read } from '../access';
import { decimalsOf, moneyOf, parseAmount } from '../amounts';
import { type Filter, Filters, PERIOD, periodOf } from '../filters';
import { count } from '../format';
import { type Column, moneyColumn, PagedGrid } from '../grid';
import { Download, Panel } from '../parts';
import { RoundPage } from '../replay/round-page';
import { roundColumns } from '../round-list';
import { type Query, route } from '../route';
import { SearchTotals } from '../search-totals';
import { loadTables } from '../table-list';

const STATUSES: Schemas['RoundStatus'][] = [
  'settled',
  'void',
  'open',
  'playing',
  'insurance',
  'betting',
];

const AMOUNTS: Filter[] = [
  { name: 'minStaked', label: 'Least staked' },
  { name: 'maxStaked', label: 'Most staked' },
  { name: 'minPaid', label: 'Least paid' },
  { name: 'maxPaid', label: 'Most paid' },
];

const TOTALS: Column<Schemas['RoundSum']>[] = [
  ['Total', ({ currency, status }) => `${currency}, ${status}`],
  ['Rounds', (sum) => count(sum.count), 'number'],
  moneyColumn('Staked', 'staked'),
  moneyColumn('Paid', 'paid'),
  moneyColumn('Still owed', 'owed'),
  [
    'Net for players',
    ({ currency, status, staked, paid }) =>
      status === 'open' ? '–' : moneyOf(currency).signed(paid - staked),
    'number',
  ],
];

/** The filters that a search and an export share. */
function selectionOf(query: Query) {
  const { playerId, sessionId, tableId, gameId } = query;
  return {
    playerId,
    sessionId,
    tableId,
    gameId,
    status: query.status as Schemas['RoundStatus'] | undefined,
    ...periodOf(query),
  };
}

async function filterOf(query: Query) {
  const { currency } = query;
  const amounts: Record<string, number> = {};
  for (const { name, label } of AMOUNTS) {
    const text = query[name];
    if (!text) continue;
    if (!currency) throw new Error('Choose a currency to search by amount.');
    amounts[name] = parseAmount(label, text, await decimalsOf(currency));
  }
  return { ...selectionOf(query), currency, ...amounts };
}

async function csvOf(typed: Query) {
  if (typed.roundId)
    throw new Error('Open the round for its evidence, or clear its id to list rounds.');
  return api.GET('/audit/rounds.csv', {
    params: { query: await filterOf(typed) },
    parseAs: 'blob',
  });
}

function evidenceOf(typed: Query) {
  if (typed.currency || AMOUNTS.some(({ name }) => typed[name]))
    throw new Error(
      'Evidence cannot be chosen by currency or amount. Clear those, or choose a table.',
    );
  return api.GET('/audit/export', {
    params: { query: { ...selectionOf(typed), roundId: typed.roundId } },
    parseAs: 'blob',
  });
}

function Search() {
  const { data: tables = [] } = useLoaded(loadTables);
  const { query, memory } = route.value;
  const load = async (cursor?: string) =>
    read(api.GET('/audit/rounds', { params: { query: { ...(await filterOf(query)), cursor } } }));
  const pages = usePages(load, memory);
  const loadTotals = async () =>
    read(api.GET('/audit/totals/rounds', { params: { query: await filterOf(query) } }));
  const filters: Filter[] = [
    { name: 'roundId', label: 'Round id' },
    { name: 'playerId', label: 'Player' },
    { name: 'sessionId', label: 'Session' },
    { name: 'tableId', label: 'Table', choices: tables.map(({ id }) => id) },
    { name: 'gameId', label: 'Game', choices: tables.map(({ gameId }) => gameId) },
    { name: 'status', label: 'Status', choices: STATUSES, isWorded: true },
    ...PERIOD,
    { name: 'currency', label: 'Currency', choices: tables.map(({ currency }) => currency) },
    ...AMOUNTS,
  ];
  return (
    <>
      <h1>Rounds</h1>
      <Filters filters={filters} button="Search">
        {(typed) => (
          <>
            <Download file="rounds.csv" from={() => csvOf(typed())}>
              These rounds as CSV
            </Download>
            <Download file="rounds.ndjson" from={() => evidenceOf(typed())}>
              Evidence for these rounds
            </Download>
          </>
        )}
      </Filters>
      <SearchTotals pages={pages} noun="round" load={loadTotals} columns={TOTALS} />
      <Panel title="Newest first">
        <PagedGrid pages={pages} columns={roundColumns(query.playerId)} empty="No round matches." />
      </Panel>
    </>
  );
}

export function Rounds() {
  const roundId = route.value.query.roundId?.trim();
  return roundId ? <RoundPage roundId={roundId} /> : <Search />;
}
