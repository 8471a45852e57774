import { SearchTotals } from '../search-totals';
import { SUBJECTS } from '../../../evidence';
import type { Schemas } from '../../api/types';
import { usePages } from '../../common/loading';
import { api, read } from '../access';
import { type Filter, Filters, PERIOD, periodOf } from '../filters';
import { type Column, PagedGrid } from '../grid';
import { Panel, PlayerLink, RoundLink } from '../parts';
import { route } from '../route';
import { formatTime } from '../zone';
import { describeChange } from './change-sentences';

const FILTERS: Filter[] = [
  { name: 'subject', label: 'Kind', choices: SUBJECTS, isWorded: true },
  { name: 'subjectId', label: 'Id of what changed' },
  ...PERIOD,
];

const COLUMNS: Column<Schemas['Change']>[] = [
  ['Time', ({ at }) => formatTime(at)],
  ['Change', describeChange, 'text'],
  ['Reason', ({ reason }) => reason, 'text'],
  [
    'See',
    ({ subject, subjectId: id }) =>
      subject === 'round' ? <RoundLink id={id} /> : subject === 'player' && <PlayerLink id={id} />,
    'text',
  ],
];

export function Changes() {
  const { subject, subjectId, ...period } = route.value.query;
  const load = async (cursor?: string) => {
    const query = { subject, subjectId, ...periodOf(period), cursor };
    return read(api.GET('/audit/changes', { params: { query } }));
  };
  const pages = usePages(load, route.peek().memory);
  const loadCount = () =>
    read(
      api.GET('/audit/totals/changes', {
        params: { query: { subject, subjectId, ...periodOf(period) } },
      }),
    );
  return (
    <>
      <h1>Changes</h1>
      <Filters filters={FILTERS} button="Search" />
      <SearchTotals pages={pages} noun="change" load={loadCount} />
      <Panel title="Newest first">
        <PagedGrid pages={pages} columns={COLUMNS} empty="No change matches." />
      </Panel>
    </>
  );
}
