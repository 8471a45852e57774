import type { Table } from '../../api/types';
import { usePages } from '../../common/loading';
import { api, read } from '../access';
import { Action } from '../action';
import { moneyOf } from '../amounts';
import { ANY_VERSION } from '../edit';
import { type Column, PagedGrid } from '../grid';
import { Panel, Tag } from '../parts';
import { linkTo } from '../route';
import { ChooseTheme } from '../themes/choose-theme';
import { CreateTable, EditTable } from './table-editor';

function OpenOrClose({ id, status: present }: Table) {
  const status = present === 'open' ? 'closed' : 'open';
  const params = { path: { tableId: id }, header: ANY_VERSION };
  return (
    <Action
      scope="tables"
      label={status === 'open' ? 'Open' : 'Close'}
      send={(reason) => api.PATCH('/tables/{tableId}', { params, body: { status, reason } })}
      done={() => `The table ${id} is ${status}.`}
    >
      <p>
        {status === 'open'
          ? `The table ${id} takes bets again.`
          : `The table ${id} takes no new bets. Rounds under way can still be finished.`}
      </p>
    </Action>
  );
}

const COLUMNS: Column<Table>[] = [
  ['Table', ({ id }) => <a href={linkTo('rounds', { tableId: id })}>{id}</a>, 'text'],
  ['Name', ({ name }) => name.en, 'text'],
  ['Game', ({ gameId, mode }) => `${gameId}, ${mode}`, 'text'],
  [
    'Bets',
    ({ currency, minBet, maxBet }) =>
      `${moneyOf(currency).short(minBet)} to ${moneyOf(currency).short(maxBet)}`,
  ],
  [
    'Side bets',
    ({ currency, sideBets, minSideBet = 0, maxSideBet = 0 }) =>
      sideBets.length === 0
        ? 'None'
        : `${sideBets.map(({ kind }) => kind).join(', ')}: ${moneyOf(currency).short(minSideBet)} to ${moneyOf(currency).short(maxSideBet)}`,
    'text',
  ],
  [
    'Theme',
    ({ themeId }) => (themeId ? <a href={linkTo('themes', { themeId })}>{themeId}</a> : 'None'),
  ],
  ['Status', ({ status }) => <Tag of={status} />],
  [
    '',
    (table) => (
      <div class="row">
        <EditTable {...table} />
        <ChooseTheme {...table} />
        <OpenOrClose {...table} />
      </div>
    ),
  ],
];

export function Tables() {
  const pages = usePages((cursor) => read(api.GET('/tables', { params: { query: { cursor } } })));
  return (
    <>
      <h1>Tables</h1>
      <div class="row">
        <CreateTable />
      </div>
      <Panel title="Newest first">
        <PagedGrid pages={pages} columns={COLUMNS} empty="There is no table." />
      </Panel>
    </>
  );
}
