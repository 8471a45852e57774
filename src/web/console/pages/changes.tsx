import type { Schemas } from '../../api/types';
import { usePages } from '../../common/loading';
import { api, read } from '../access';
import { Filters, PERIOD, queryOf } from '../filters';
import { moment, titled } from '../format';
import { type Column, PagedGrid } from '../grid';
import { Panel } from '../parts';

const FILTERS = [{ name: 'subjectId', label: 'Id of what changed' }, ...PERIOD];

function Differences({ before, after }: Schemas['Change']) {
  const [was, is] = [before, after].map(
    (side) =>
      new Map(Object.entries(side ?? {}).map(([name, value]) => [name, JSON.stringify(value)])),
  );
  const names = [...new Set([...(was?.keys() ?? []), ...(is?.keys() ?? [])])].filter(
    (name) => was?.get(name) !== is?.get(name),
  );
  const lines = names.map((name) => (
    <div key={name}>
      <code>
        {name}: {was?.has(name) && <del class="bad">{was.get(name)}</del>}{' '}
        <ins class="good">{is?.get(name)}</ins>
      </code>
    </div>
  ));
  return before || lines.length === 0 ? (
    <>{lines}</>
  ) : (
    <details>
      <summary>As created</summary>
      {lines}
    </details>
  );
}

const COLUMNS: Column<Schemas['Change']>[] = [
  ['Time (UTC)', ({ at }) => moment(at)],
  ['What', ({ subject, action }) => titled(`${subject} ${action}`)],
  ['Which', ({ subjectId }) => subjectId, 'text'],
  ['By', ({ keyId }) => (keyId ? <code>{keyId}</code> : 'Command line'), 'text'],
  ['Reason', ({ reason }) => reason, 'text'],
  ['Change', (change) => <Differences {...change} />, 'text'],
];

export function Changes() {
  const pages = usePages((cursor) =>
    read(api.GET('/audit/changes', { params: { query: { ...queryOf(FILTERS), cursor } } })),
  );
  return (
    <>
      <h1>Changes</h1>
      <Filters filters={FILTERS} button="Search" />
      <Panel title="Tables, keys, players and wallets">
        <PagedGrid pages={pages} columns={COLUMNS} empty="No change matches." />
      </Panel>
    </>
  );
}
