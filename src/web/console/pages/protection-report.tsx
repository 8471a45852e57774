import type { Schemas } from '../../api/types';
import { useLoaded, usePages } from '../../common/loading';
import { api, read } from '../access';
import { moneyOf } from '../amounts';
import { type Filter, Filters, PERIOD, periodOf } from '../filters';
import { authorOf, capitalised, count, humanize, pluralize, splitWords } from '../format';
import { type Column, Grid, PagedGrid } from '../grid';
import { Download, Panel, PlayerLink, Progress } from '../parts';
import { route } from '../route';
import { formatTime } from '../zone';

type ProtectionEvent = Schemas['ProtectionEvent'];

const TYPES: Record<string, string | undefined> = {
  exclusion_began: 'Exclusions begun',
  exclusion_ended: 'Exclusions ended',
  limit_added: 'Limits added',
  limit_lowered: 'Limits lowered',
  limit_raised: 'Limits raised',
  limit_removed: 'Limits removed',
  limit_kept: 'Waiting changes of limits withdrawn',
  refused_by_exclusion: 'Stakes refused by an exclusion',
  refused_by_limit: 'Stakes refused by a limit',
};

const FILTERS: Filter[] = [
  ...PERIOD,
  { name: 'playerId', label: 'Player' },
  { name: 'type', label: 'List only', choices: Object.keys(TYPES), isWorded: true },
];

const describeKind = (kind: string | null) =>
  kind === 'operator' ? 'operator’s own' : splitWords(kind ?? '');

const TOTALS: Column<Schemas['ProtectionTotal']>[] = [
  ['What', ({ type }) => TYPES[type] ?? humanize(type), 'text'],
  ['Kind', ({ kind }) => capitalised(describeKind(kind))],
  ['Count', (total) => count(total.count), 'number'],
  ['Players', ({ players }) => count(players), 'number'],
];

function describeEvent(event: ProtectionEvent): string {
  const { type, at, kind, period, currency, effectiveAt, until, liftedAt, lastAt } = event;
  const money = (amount: number | null) => moneyOf(currency ?? '').short(amount ?? 0);
  const limit = (amount: number | null) =>
    `The ${kind ?? ''} limit of ${money(amount)} a ${period ?? ''}`;
  const later = effectiveAt === at ? '' : `, with effect from ${formatTime(effectiveAt)}`;
  const exclusion = `An exclusion (${describeKind(kind)})`;
  const refused = `refused ${pluralize(event.count, 'stake')}${event.count > 1 ? `, the last at ${formatTime(lastAt)}` : ''}`;
  const sentences: Record<string, (() => string) | undefined> = {
    exclusion_began: () =>
      `${exclusion} began, ${until ? `until ${formatTime(until)}` : 'with no end'}`,
    exclusion_ended: () =>
      `${exclusion} ${liftedAt ? 'ended, because it was lifted' : 'ran to its end'}`,
    limit_added: () => `${limit(event.amount)} was added`,
    limit_lowered: () => `${limit(event.previousAmount)} was lowered to ${money(event.amount)}`,
    limit_raised: () =>
      `${limit(event.previousAmount)} was raised to ${money(event.amount)}${later}`,
    limit_removed: () => `${limit(event.previousAmount)} was removed${later}`,
    limit_kept: () => `${limit(event.amount)} stays, and its waiting change was withdrawn`,
    refused_by_exclusion: () => `An exclusion ${refused}`,
    refused_by_limit: () => `${kind ? limit(event.amount) : 'A limit'} ${refused}`,
  };
  return `${sentences[type]?.() ?? humanize(type)}.`;
}

const EVENTS: Column<ProtectionEvent>[] = [
  ['Time', ({ at }) => formatTime(at)],
  [
    'Player',
    ({ playerId }) => (playerId === null ? 'Not recorded' : <PlayerLink id={playerId} />),
    'text',
  ],
  ['Event', describeEvent, 'text'],
  ['By', (event) => event.reason !== null && authorOf(event), 'text'],
  ['Reason', ({ reason }) => reason, 'text'],
];

export function ProtectionReport() {
  const { playerId, type, ...period } = route.value.query;
  const filter = () => ({ playerId, ...periodOf(period) });
  const report = useLoaded(async () =>
    read(api.GET('/audit/reports/protection', { params: { query: filter() } })),
  );
  const events = usePages(
    async (cursor) =>
      read(
        api.GET('/audit/protection-events', { params: { query: { ...filter(), type, cursor } } }),
      ),
    route.peek().memory,
  );
  const csv = () =>
    api.GET('/audit/protection-events.csv', {
      params: { query: { ...filter(), type } },
      parseAs: 'blob',
    });
  return (
    <>
      <h1>Protection</h1>
      <Filters filters={FILTERS} button="Show" />
      <Panel title="Totals">
        <Progress of={report} />
        {report.data && (
          <Grid
            rows={report.data.totals}
            columns={TOTALS}
            empty="No exclusion began or ended, no limit changed, and no stake was refused."
          />
        )}
        <p class="muted">
          Only a stake that reached the server counts as refused. The built-in table sends no bet
          while it knows that the player may not bet.
        </p>
      </Panel>
      <Panel title="Newest first">
        <PagedGrid pages={events} columns={EVENTS} empty="No event matches." />
        <div class="row">
          <Download file="protection-events.csv" from={csv}>
            Every event as CSV
          </Download>
        </div>
      </Panel>
    </>
  );
}
