import { useState } from 'preact/hooks';
import type { Schemas } from '../../api/types';
import { Facts } from '../../common/facts';
import type { Loading, Page, Pages } from '../../common/loading';
import { api, read } from '../access';
import { moneyOf } from '../amounts';
import { CALLS_WITH_ROUND, isOwed } from '../call-list';
import { pluralize } from '../format';
import { type Column, Grid, PagedGrid } from '../grid';
import { Banner, Panel, Progress, RoundLink, TooLarge } from '../parts';
import { readPages, settle, useRefreshed } from '../refresh';
import { RetryAll } from '../retry-all';
import { openRoundColumns } from '../round-list';
import { reload } from '../route';
import { addDays, formatTime, today, zone } from '../zone';
import { REVENUE } from '../reports/revenue';

type Status = Schemas['AuditStatus'] & { operator: Schemas['OperatorStatus'] };

const REFRESH_MS = 10_000;
/** The server's readiness check uses the same limits. */
const MAX_LAG_SECONDS = { sealing: 30, witness: 600 };

export const isBehind = ({ lagSeconds }: Schemas['WitnessStanding']): boolean =>
  lagSeconds > MAX_LAG_SECONDS.witness;

/** A refresh would move the row under an open dialog, or remove it. The dialog reads its own figures. */
const REFRESH = {
  everyMs: REFRESH_MS,
  isPaused: () => document.querySelector('dialog[open]') !== null,
};
const PAGE = 20;
/** Nothing clears the warning about a second payment, so it shows for this long. */
const PAID_TWICE_DAYS = 7;

async function readPaidTwice(signal: AbortSignal) {
  const query = { mayBePaidTwice: true, from: addDays(today(), -PAID_TWICE_DAYS), limit: 200 };
  const { items } = await readPages(
    (cursor) =>
      read(api.GET('/audit/wallet-calls', { params: { query: { ...query, cursor } }, signal })),
    Infinity,
  );
  return items;
}

/** The stuck calls are read with the status, so that the banner and the list agree. */
async function readStatus(stuckPages: number) {
  const signal = AbortSignal.timeout(REFRESH_MS);
  const [status, operator, paidTwice, stuck] = await Promise.all([
    read(api.GET('/audit/status', { signal })),
    read(api.GET('/operator', { signal })),
    settle(readPaidTwice(signal)),
    settle(
      readPages(
        (cursor) =>
          read(api.GET('/wallet-calls', { params: { query: { limit: PAGE, cursor } }, signal })),
        stuckPages,
      ),
    ),
  ]);
  return { ...status, operator, paidTwice, stuck };
}

const asPages = <Item,>({ data, error }: Loading<Page<Item>>, more: () => void): Pages<Item> => ({
  data: data?.items,
  error,
  more: data?.nextCursor ? more : undefined,
});

const ALARMS: Record<string, string | undefined> = {
  sums_unlike_rows: 'A rollup differs from its rows',
  webhook_disabled: 'A webhook is disabled',
  webhook_stalled: 'A webhook has stopped at an edited row',
  logs_stopped: 'The logs are stopped',
  round_refused: 'The sealer refused a round',
  entry_refused: 'The sealer refused an entry of the books',
};

const FAILED_SELF_CHECK = {
  title: 'The server failed its self-check',
  children: 'Its files are not those of its build.',
};

const nameOf = ({ key }: Schemas['WitnessStanding']) => key.split('+')[0] ?? key;
const seconds = (value: number) => `${value.toFixed(1)} s`;

/** What needs a person at an operator. The partner's report lists the same findings. */
export function findingsIn(status: Status) {
  const { alarms, intact, witnesses, owed, sealingLagSeconds, overdueRounds, operator } = status;
  const failures = [
    ...alarms.map(({ kind, id, detail }) => ({
      title: ALARMS[kind] ?? kind,
      children: (
        <>
          {id && (kind === 'round_refused' ? <RoundLink id={id} /> : <code>{id}</code>)} {detail}
        </>
      ),
    })),
    ...witnesses
      .filter(({ refusal }) => refusal)
      .map((each) => ({
        title: `${nameOf(each)} refuses to cosign the ${each.log}`,
        children: each.refusal,
      })),
    ...(intact ? [] : [FAILED_SELF_CHECK]),
  ];
  const warnings = [
    ...owed.map(
      ({ currency, amount, calls }) =>
        `Up to ${moneyOf(currency, operator.id).full(amount)} is owed to players, in ${pluralize(calls, 'call')} that the wallet has not confirmed`,
    ),
    ...witnesses.flatMap((each) =>
      isBehind(each)
        ? `${nameOf(each)} has not cosigned the ${each.log} for ${pluralize(Math.floor(each.lagSeconds / 60), 'minute')}`
        : [],
    ),
    sealingLagSeconds > MAX_LAG_SECONDS.sealing &&
      `Sealing is ${seconds(sealingLagSeconds)} behind`,
    overdueRounds > 0 && `${pluralize(overdueRounds, 'round')} should have timed out by now`,
    operator.status !== 'open' && 'All play is closed',
    operator.suspended && 'The partner has suspended new bets',
  ].filter((warning) => warning !== false);
  return { failures, warnings };
}

function Verdicts({ status }: { status: Status }) {
  const { failures, warnings } = findingsIn(status);
  return (
    <div class="stack verdicts">
      {failures.map((failure, place) => (
        <Banner key={place} tone="failed" {...failure} />
      ))}
      {warnings.map((title) => (
        <Banner key={title} tone="warning" title={title} />
      ))}
      {failures.length + warnings.length === 0 && (
        <Banner tone="passed" title="No alarm is raised, and nothing is owed">
          An edit to a sealed round shows in Reports, in its replay or in an audit, and not here.
        </Banner>
      )}
    </div>
  );
}

const PaidTwice = ({ calls }: { calls: Loading<Schemas['WalletCall'][]> }) =>
  calls.data?.length !== 0 && (
    <Panel title={`Possible second payments of the last ${PAID_TWICE_DAYS} days`}>
      <Progress of={calls} />
      {calls.data && (
        <Banner tone="warning" title="The wallet took these calls, and staff resolved them too">
          Check whether each player was also paid by hand.
        </Banner>
      )}
      <Grid rows={calls.data ?? []} columns={CALLS_WITH_ROUND} />
    </Panel>
  );

const WITNESSES: Column<Schemas['WitnessStanding']>[] = [
  ['Witness', nameOf, 'text'],
  ['Log', ({ log }) => log],
  [
    'Cosigned',
    ({ cosignedAt, size }) =>
      cosignedAt ? `${formatTime(cosignedAt)}, at size ${size ?? 0}` : 'Never',
  ],
];

function OpenRounds() {
  const [pages, setPages] = useState(1);
  const load = (cursor?: string) =>
    read(api.GET('/audit/rounds', { params: { query: { status: 'open', limit: PAGE, cursor } } }));
  const open = useRefreshed(() => readPages(load, pages), { ...REFRESH, key: pages });
  return (
    <Panel title="Open rounds">
      <PagedGrid
        pages={asPages(open, () => setPages(pages + 1))}
        columns={openRoundColumns()}
        empty="No round is open."
      />
    </Panel>
  );
}

const TODAY: Column<Schemas['RevenueTotal'] & { label: string }>[] = [
  ['Currency', ({ label }) => label],
  ...REVENUE,
];

function Today({ day }: { day: string }) {
  const query = { from: day, timeZone: zone.value };
  const loading = useRefreshed(
    () => read(api.GET('/audit/reports/revenue', { params: { query } })),
    REFRESH,
  );
  const { real, play } = loading.data ?? {};
  const rows = real &&
    play && [
      ...real.totals.map((row) => ({ ...row, label: row.currency })),
      ...play.totals.map((row) => ({ ...row, label: `${row.currency} (play money)` })),
    ];
  return (
    <Panel title={loading.data ? `Today, until ${formatTime(loading.data.generatedAt)}` : 'Today'}>
      <Progress of={loading} />
      <TooLarge currencies={loading.data?.currenciesTooLarge} />
      {rows && <Grid rows={rows} columns={TODAY} empty="No round has ended today." />}
    </Panel>
  );
}

export function Now() {
  const [stuckPages, setStuckPages] = useState(1);
  const loading = useRefreshed(() => readStatus(stuckPages), { ...REFRESH, key: stuckPages });
  const status = loading.data;
  const day = status && formatTime(status.now).slice(0, 10);
  return (
    <>
      <div class="row heading">
        <h1>Now</h1>
        <button type="button" class="button" onClick={reload}>
          Refresh
        </button>
      </div>
      <Progress of={loading} />
      {status && <Verdicts status={status} />}
      {status && <PaidTwice calls={status.paidTwice} />}
      {day && <Today key={day} day={day} />}
      {status && (
        <Panel title="Owed calls that have failed or are held">
          {status.stuck.data?.items.some(isOwed) && <RetryAll />}
          <PagedGrid
            pages={asPages(status.stuck, () => setStuckPages(stuckPages + 1))}
            columns={CALLS_WITH_ROUND}
            empty={
              status.owed.length > 0
                ? 'The owed calls are on their first attempt.'
                : 'No call is stuck.'
            }
          />
        </Panel>
      )}
      <OpenRounds />
      {status && (
        <Panel title="Sealing and witnesses">
          <Facts
            class="facts figures"
            of={[
              ['Sealing lag', seconds(status.sealingLagSeconds)],
              ['As of', formatTime(status.now)],
            ]}
          />
          <Grid
            rows={status.witnesses}
            columns={WITNESSES}
            empty="No witness cosigns this operator’s logs."
          />
        </Panel>
      )}
    </>
  );
}
