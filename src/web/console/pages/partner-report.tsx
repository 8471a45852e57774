import type { Schemas } from '../../api/types';
import { useLoaded } from '../../common/loading';
import { api, read } from '../access';
import { Filters, PERIOD, periodOf } from '../filters';
import { type Column, Grid } from '../grid';
import { Panel, Progress, TooLarge } from '../parts';
import { addressOf, linkTo, route } from '../route';
import { findingsIn } from './now';
import { REVENUE } from '../reports/revenue';

/** The amounts are shown with this operator's decimals. */
type Sums = Schemas['RevenueTotal'] & { operatorId?: string };

const TOTALS: Column<Sums>[] = [['Currency', ({ currency }) => currency], ...REVENUE];

const BY_OPERATOR: Column<Sums & { operatorId: string }>[] = [
  [
    'Operator',
    ({ operatorId }) => (
      <a href={`${addressOf(operatorId)}${linkTo('reports', route.value.query)}`}>{operatorId}</a>
    ),
    'text',
  ],
  ...TOTALS,
];

function Findings({ operator, status }: Schemas['OperatorSummary']) {
  const { failures, warnings } = findingsIn({ ...status, operator });
  if (failures.length + warnings.length === 0)
    return <span class="muted">No alarm is raised, and nothing is owed</span>;
  return (
    <>
      {[...new Set(failures.map(({ title }) => title))].map((title) => (
        <div key={title} class="refusal">
          {title}
        </div>
      ))}
      {warnings.map((title) => (
        <div key={title}>{title}</div>
      ))}
    </>
  );
}

const STATUS: Column<Schemas['OperatorSummary']>[] = [
  ['Operator', ({ operator: { id } }) => <a href={addressOf(id)}>{id}</a>, 'text'],
  ['Status', (summary) => <Findings {...summary} />, 'text'],
];

function Report({ operators, totals, currenciesTooLarge }: Schemas['PartnerReport']) {
  const rows = operators.flatMap(({ operator, revenue }) =>
    revenue.map((sums) => ({ ...sums, operatorId: operator.id })),
  );
  const operatorWith = (code: string) => rows.find(({ currency }) => currency === code)?.operatorId;
  return (
    <>
      <TooLarge currencies={currenciesTooLarge} />
      <Panel title="Real money: all operators">
        <Grid
          rows={totals.map((sums) => ({ ...sums, operatorId: operatorWith(sums.currency) }))}
          columns={TOTALS}
        />
        <p class="muted">
          An operator’s own currency is in no total, because its code may mean something else at
          another operator.
        </p>
      </Panel>
      <Panel title="Real money: each operator">
        <Grid rows={rows} columns={BY_OPERATOR} empty="No round ended in this period." />
      </Panel>
      <Panel title="Status now">
        <Grid rows={operators} columns={STATUS} empty="The partner has no operator yet." />
      </Panel>
    </>
  );
}

export function PartnerReport() {
  const loading = useLoaded(async () =>
    read(api.GET('/partner/report', { params: { query: periodOf(route.value.query) } })),
  );
  return (
    <>
      <h1>All operators</h1>
      <Filters filters={PERIOD} button="Show" />
      <Progress of={loading} />
      {loading.data && <Report {...loading.data} />}
    </>
  );
}
