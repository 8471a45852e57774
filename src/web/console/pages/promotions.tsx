import { usePages } from '../../common/loading';
import { api, read } from '../access';
import { type Filter, Filters, PERIOD, periodOf } from '../filters';
import { GrantChips, GRANTS } from '../grants';
import { PagedGrid } from '../grid';
import { Panel } from '../parts';
import { route } from '../route';

const FILTERS: Filter[] = [
  { name: 'playerId', label: 'Player' },
  { name: 'campaign', label: 'Campaign' },
  ...PERIOD,
];

export function Promotions() {
  const { playerId, campaign, ...period } = route.value.query;
  const load = async (cursor?: string) => {
    const query = { playerId, campaign, ...periodOf(period), cursor };
    return read(api.GET('/grants', { params: { query } }));
  };
  const pages = usePages(load, route.peek().memory);
  return (
    <>
      <div class="row heading">
        <h1>Promotions</h1>
        <GrantChips />
      </div>
      <Filters filters={FILTERS} button="Search" />
      <Panel title="Grants of free chips, newest first">
        <PagedGrid pages={pages} columns={GRANTS} empty="No grant matches." />
      </Panel>
    </>
  );
}
