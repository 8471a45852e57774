import type { Schemas } from '../../api/types';
import { usePages } from '../../common/loading';
import { api, read } from '../access';
import { type Filter, Filters, PERIOD, periodOf } from '../filters';
import { count } from '../format';
import { GrantChips, GRANTS } from '../grants';
import { type Column, moneyColumn, PagedGrid } from '../grid';
import { Panel } from '../parts';
import { route } from '../route';
import { SearchTotals } from '../search-totals';

const FILTERS: Filter[] = [
  { name: 'playerId', label: 'Player' },
  { name: 'campaign', label: 'Campaign' },
  ...PERIOD,
];

const TOTALS: Column<Schemas['GrantSum']>[] = [
  ['Total', ({ currency }) => currency],
  ['Grants', (sum) => count(sum.count), 'number'],
  ['Chips granted', ({ granted }) => count(granted), 'number'],
  moneyColumn('Their value', 'grantedValue'),
  ['Chips unused', ({ remaining }) => count(remaining), 'number'],
];

export function Promotions() {
  const { playerId, campaign, ...period } = route.value.query;
  const load = async (cursor?: string) => {
    const query = { playerId, campaign, ...periodOf(period), cursor };
    return read(api.GET('/grants', { params: { query } }));
  };
  const pages = usePages(load, route.peek().memory);
  const loadTotals = () =>
    read(
      api.GET('/audit/totals/grants', {
        params: { query: { playerId, campaign, ...periodOf(period) } },
      }),
    );
  return (
    <>
      <div class="row heading">
        <h1>Promotions</h1>
        <GrantChips />
      </div>
      <Filters filters={FILTERS} button="Search" />
      <SearchTotals pages={pages} noun="grant" load={loadTotals} columns={TOTALS} />
      <Panel title="Grants of free chips, newest first">
        <PagedGrid pages={pages} columns={GRANTS} empty="No grant matches." />
      </Panel>
    </>
  );
}
