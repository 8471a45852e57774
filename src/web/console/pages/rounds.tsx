import type { Schemas } from '../../api/types';
import { usePages } from '../../common/loading';
import { api, operator, read } from '../access';
import { type Filter, Filters, PERIOD, queryOf } from '../filters';
import { moment, moneyOf } from '../format';
import { type Column, PagedGrid } from '../grid';
import { Download, Panel } from '../parts';
import { RoundPage } from '../replay/round-page';
import { linkTo, route } from '../route';

const STATUSES: Schemas['RoundStatus'][] = ['settled', 'void', 'playing', 'insurance', 'betting'];

const COLUMNS: Column<Schemas['RoundSummary']>[] = [
  [
    'Round',
    ({ id }) => (
      <a href={linkTo('rounds', { roundId: id })}>
        <code>{id}</code>
      </a>
    ),
  ],
  ['Time (UTC)', ({ endedAt, startedAt }) => moment(endedAt ?? startedAt)],
  ['Table', ({ tableId }) => tableId, 'text'],
  ['Players', ({ playerIds }) => playerIds.map((id) => <div key={id}>{id}</div>), 'text'],
  [
    'Status',
    ({ status, voidReason }) => (
      <>
        <span class="tag" data-status={status}>
          {status}
        </span>{' '}
        {voidReason}
      </>
    ),
    'text',
  ],
  ['Staked', ({ currency, staked }) => moneyOf(currency).full(staked), 'number'],
  ['Paid', ({ currency, paid }) => moneyOf(currency).full(paid), 'number'],
];

function Search() {
  const tables = operator.value?.tables ?? [];
  const filters: Filter[] = [
    { name: 'playerId', label: 'Player' },
    { name: 'sessionId', label: 'Session' },
    { name: 'tableId', label: 'Table', choices: tables.map(({ id }) => id) },
    { name: 'gameId', label: 'Game', choices: [...new Set(tables.map(({ gameId }) => gameId))] },
    { name: 'status', label: 'Status', choices: STATUSES },
    ...PERIOD,
  ];
  const query = queryOf(filters);
  const pages = usePages((cursor) =>
    read(api.GET('/audit/rounds', { params: { query: { ...query, cursor } } })),
  );
  const asFile = { params: { query }, parseAs: 'blob' } as const;
  return (
    <>
      <h1>Rounds</h1>
      <Filters filters={[{ name: 'roundId', label: 'Round id' }, ...filters]} button="Search" />
      <Panel title="Newest first">
        <div class="row">
          <Download file="rounds.csv" from={() => api.GET('/audit/rounds.csv', asFile)}>
            These rounds as CSV
          </Download>
          <Download file="rounds.ndjson" from={() => api.GET('/audit/export', asFile)}>
            Evidence for these rounds
          </Download>
        </div>
        <PagedGrid pages={pages} columns={COLUMNS} empty="No round matches." />
      </Panel>
    </>
  );
}

export function Rounds() {
  const roundId = route.value.query.roundId?.trim();
  return roundId ? <RoundPage roundId={roundId} /> : <Search />;
}
