import type { Schemas } from '../../api/types';
import { type Page, usePages } from '../../common/loading';
import { api, read } from '../access';
import { moneyOf } from '../amounts';
import { CALLS_WITH_ROUND } from '../call-list';
import { type Filter, Filters, PERIOD, periodOf } from '../filters';
import { authorOf, count, humanize, splitWords } from '../format';
import { type Column, moneyColumn, PagedGrid } from '../grid';
import { Download, Panel, PlayerLink, RoundLink } from '../parts';
import { type Query, route } from '../route';
import { SearchTotals } from '../search-totals';
import { formatTime } from '../zone';

const PAGE = 20;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** A transfer's reference may be longer than this. */
const MAX_WALLET_ID = 128;

const FILTERS: Filter[] = [
  { name: 'id', label: 'Ventuno’s id or the wallet’s' },
  { name: 'playerId', label: 'Player' },
  { name: 'roundId', label: 'Round id' },
  ...PERIOD,
  {
    name: 'status',
    label: 'State of a call',
    isWorded: true,
    choices: ['pending', 'held', 'delivered', 'resolved', 'applied', 'refused', 'rolled_back'],
  },
  {
    name: 'kind',
    label: 'Kind of an entry',
    isWorded: true,
    choices: ['deposit', 'withdrawal', 'bet', 'double', 'split', 'insurance', 'payout', 'refund'],
  },
  { name: 'mayBePaidTwice', label: 'Calls that may be paid twice', type: 'checkbox' },
];

const ENTRIES: Column<Schemas['AuditEntry']>[] = [
  ['Time', ({ at }) => formatTime(at)],
  ['Player', ({ playerId }) => <PlayerLink id={playerId} />, 'text'],
  ['Kind', ({ kind }) => humanize(kind)],
  ['Amount', ({ currency, amount }) => moneyOf(currency).signed(amount), 'number'],
  [
    'Balance after',
    ({ currency, balanceAfter }) =>
      balanceAfter === null ? 'Not known' : moneyOf(currency).full(balanceAfter),
    'number',
  ],
  [
    'Transaction',
    ({ id, reference }) => (
      <>
        <code>{id}</code>
        {reference && (
          <div class="muted">
            Reference: <code>{reference}</code>
          </div>
        )}
      </>
    ),
    'text',
  ],
  [
    'Round, or who and why',
    (entry) =>
      entry.roundId ? (
        <RoundLink id={entry.roundId} />
      ) : (
        [entry.keyId && authorOf(entry), entry.reason].filter(Boolean).join(': ')
      ),
    'text',
  ],
];

const CALL_TOTALS: Column<Schemas['WalletCallSum']>[] = [
  ['Total', ({ currency, type, status }) => `${currency}, ${type}, ${splitWords(status)}`],
  ['Calls', (sum) => count(sum.count), 'number'],
  moneyColumn('Amount', 'amount'),
];

const ENTRY_TOTALS: Column<Schemas['EntrySum']>[] = [
  ['Total', ({ currency, kind }) => `${currency}, ${kind}`],
  ['Entries', (sum) => count(sum.count), 'number'],
  ['Amount', ({ currency, amount }) => moneyOf(currency).signed(amount), 'number'],
];

const sharedFilterOf = (query: Query) => ({
  playerId: query.playerId,
  roundId: query.roundId,
  ...periodOf(query),
});
const callFilterOf = (query: Query) => ({
  ...sharedFilterOf(query),
  status: query.status,
  mayBePaidTwice: query.mayBePaidTwice === 'true' || undefined,
});
const entryFilterOf = (query: Query) => ({ ...sharedFilterOf(query), kind: query.kind });

/** A wallet may give Ventuno's id back as its own, so two searches can find the same item. */
function merge<Item>(pages: Page<Item>[], idOf: (item: Item) => string): Item[] {
  const items = pages.flatMap((page) => page.items);
  return [...new Map(items.map((item) => [idOf(item), item])).values()];
}

/** Nobody need know whose id it is, so it is tried as each. Only a search by the other side's id can have further pages. */
async function findCalls(query: Query, cursor?: string): Promise<Page<Schemas['WalletCall']>> {
  const { id } = query;
  const find = (by: object) =>
    read(
      api.GET('/audit/wallet-calls', {
        params: { query: { ...callFilterOf(query), ...by, limit: PAGE } },
      }),
    );
  if (!id) return find({ cursor });
  if (id.length > MAX_WALLET_ID) return { items: [], nextCursor: null };
  const theirs = await find({ walletTransactionId: id, cursor });
  const ours = UUID.test(id) && !cursor ? [await find({ transactionId: id })] : [];
  return { ...theirs, items: merge([...ours, theirs], (call) => call.transactionId) };
}

async function findEntries(query: Query, cursor?: string): Promise<Page<Schemas['AuditEntry']>> {
  const { id } = query;
  const find = (by: object) =>
    read(
      api.GET('/audit/entries', {
        params: { query: { ...entryFilterOf(query), ...by, limit: PAGE } },
      }),
    );
  if (!id) return find({ cursor });
  const theirs = await find({ reference: id, cursor });
  if (cursor) return theirs;
  // An entry has the id of its call.
  const calls = (await findCalls({ id })).items.map(({ transactionId }) => transactionId);
  const ids = new Set([...(UUID.test(id) ? [id.toLowerCase()] : []), ...calls]);
  const ours = await Promise.all([...ids].map((transactionId) => find({ transactionId })));
  return { ...theirs, items: merge([...ours, theirs], (entry) => entry.id) };
}

function withoutId(typed: Query): Query {
  if (typed.id) throw new Error('Clear the id to download a list.');
  return typed;
}

export function Transactions() {
  const { query } = route.value;
  const calls = usePages((cursor) => findCalls(query, cursor));
  const entries = usePages((cursor) => findEntries(query, cursor));
  const sumCalls = () =>
    read(api.GET('/audit/totals/wallet-calls', { params: { query: callFilterOf(query) } }));
  const sumEntries = () =>
    read(api.GET('/audit/totals/entries', { params: { query: entryFilterOf(query) } }));
  return (
    <>
      <h1>Transactions</h1>
      <Filters filters={FILTERS} button="Search">
        {(typed) => (
          <>
            <Download
              file="wallet-calls.csv"
              from={() =>
                api.GET('/audit/wallet-calls.csv', {
                  params: { query: callFilterOf(withoutId(typed())) },
                  parseAs: 'blob',
                })
              }
            >
              These calls as CSV
            </Download>
            <Download
              file="entries.csv"
              from={() =>
                api.GET('/audit/entries.csv', {
                  params: { query: entryFilterOf(withoutId(typed())) },
                  parseAs: 'blob',
                })
              }
            >
              These entries as CSV
            </Download>
          </>
        )}
      </Filters>
      <Panel title="Calls to the operator’s wallet">
        {!query.id && (
          <SearchTotals pages={calls} noun="call" load={sumCalls} columns={CALL_TOTALS} />
        )}
        <PagedGrid pages={calls} columns={CALLS_WITH_ROUND} empty="No call matches." />
      </Panel>
      <Panel title="Ledger entries">
        {!query.id && (
          <SearchTotals
            pages={entries}
            noun="entry"
            plural="entries"
            load={sumEntries}
            columns={ENTRY_TOTALS}
          />
        )}
        <PagedGrid pages={entries} columns={ENTRIES} empty="No entry matches." />
      </Panel>
    </>
  );
}
