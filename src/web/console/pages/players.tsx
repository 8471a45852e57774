import { SearchTotals } from '../search-totals';
import { StatementPage } from '../player/statement';
import type { Schemas } from '../../api/types';
import { usePages } from '../../common/loading';
import { api, read } from '../access';
import { Filters } from '../filters';
import { type Column, PagedGrid } from '../grid';
import { Panel, PlayerLink } from '../parts';
import { PlayerPage } from '../player/player-page';
import { Restrictions } from '../player/protection';
import { route } from '../route';
import { formatTime } from '../zone';

const KINDS = ['excluded', 'limited'];

const COLUMNS: Column<Schemas['PlayerSummary']>[] = [
  ['Player', ({ playerId }) => <PlayerLink id={playerId} />, 'text'],
  ['Last bet', ({ lastBetAt }) => formatTime(lastBetAt)],
  ['Restrictions', (player) => <Restrictions {...player} />, 'text'],
];

function Search() {
  const { query, memory } = route.value;
  const only = query.only && KINDS.includes(query.only) ? { [query.only]: true } : {};
  const load = (cursor?: string) =>
    read(api.GET('/players', { params: { query: { ...only, cursor } } }));
  const pages = usePages(load, memory);
  const loadCount = () => read(api.GET('/audit/totals/players', { params: { query: only } }));
  return (
    <>
      <h1>Players</h1>
      <Filters
        filters={[
          { name: 'playerId', label: 'Player' },
          { name: 'only', label: 'Only those who are', choices: KINDS },
        ]}
        button="Search"
      />
      <SearchTotals pages={pages} noun="player" load={loadCount} />
      <Panel title="Players">
        <PagedGrid pages={pages} columns={COLUMNS} empty="No player matches." />
      </Panel>
    </>
  );
}

export function Players() {
  const { playerId, view } = route.value.query;
  if (!playerId) return <Search />;
  return view === 'statement' ? (
    <StatementPage playerId={playerId} />
  ) : (
    <PlayerPage playerId={playerId} />
  );
}
