import type { Schemas } from '../../api/types';
import { authorOf, count } from '../format';
import { type Column, Grid, moneyColumn } from '../grid';
import { Panel, RoundLink } from '../parts';
import { formatTime } from '../zone';

export const REVENUE: Column<Schemas['RevenueTotal']>[] = [
  ['Rounds', ({ rounds }) => count(rounds), 'number'],
  moneyColumn('Settled stakes', 'stakes'),
  moneyColumn('Payouts', 'payouts'),
  moneyColumn('Revenue', 'grossGamingRevenue'),
  ['Voids', ({ voids }) => count(voids), 'number'],
  moneyColumn('Refunds', 'refunds'),
];

const BY_CURRENCY: Column<Schemas['RevenueTotal']>[] = [['Total', ({ currency }) => currency]];

const BY_DAY: Column<Schemas['RevenueRow']>[] = [
  ['Day', ({ day }) => day],
  ['Table', ({ tableId }) => tableId, 'text'],
];

const BY_WAGER: Column<Schemas['RevenueTotal']>[] = [
  moneyColumn('Main game revenue', 'mainGameRevenue'),
  moneyColumn('Side bet stakes', 'sideBetStakes'),
  moneyColumn('Side bet payouts', 'sideBetPayouts'),
  moneyColumn('Side bet revenue', 'sideBetRevenue'),
];

const hasSideBets = ({ sideBetStakes }: Schemas['RevenueTotal']) => sideBetStakes > 0;

const BY_FUNDING: Column<Schemas['RevenueTotal']>[] = [
  moneyColumn('Cash revenue', 'cashRevenue'),
  moneyColumn('− Free chip payouts', 'freeChipPayouts'),
  moneyColumn('= Revenue', 'grossGamingRevenue'),
  moneyColumn('Bonus money staked', 'bonusStaked'),
];

const hasPromotions = ({ freeChipPayouts, bonusStaked }: Schemas['RevenueTotal']) =>
  freeChipPayouts > 0 || bonusStaked > 0;

const VOIDS: Column<Schemas['VoidedRound']>[] = [
  ['Void round', ({ roundId }) => <RoundLink id={roundId} />],
  ['Time', ({ at }) => formatTime(at)],
  ['By', authorOf, 'text'],
  ['Reason', ({ reason }) => reason, 'text'],
  moneyColumn('Refund', 'refund'),
];

export function RevenuePanels({ title, revenue }: { title: string; revenue: Schemas['Revenue'] }) {
  return (
    <>
      <Panel title={`${title}: revenue`}>
        <Grid
          rows={revenue.totals}
          columns={[...BY_CURRENCY, ...REVENUE]}
          empty="No round ended in this period."
        />
        <Grid rows={revenue.rows} columns={[...BY_DAY, ...REVENUE]} />
        <Grid rows={revenue.voids} columns={VOIDS} empty="No round was voided." />
      </Panel>
      {revenue.totals.some(hasSideBets) && (
        <Panel title={`${title}: the main game and side bets`}>
          <Grid rows={revenue.totals.filter(hasSideBets)} columns={[...BY_CURRENCY, ...BY_WAGER]} />
          <Grid rows={revenue.rows.filter(hasSideBets)} columns={[...BY_DAY, ...BY_WAGER]} />
        </Panel>
      )}
      {revenue.totals.some(hasPromotions) && (
        <Panel title={`${title}: cash and promotions`}>
          <Grid
            rows={revenue.totals.filter(hasPromotions)}
            columns={[...BY_CURRENCY, ...BY_FUNDING]}
          />
          <Grid rows={revenue.rows.filter(hasPromotions)} columns={[...BY_DAY, ...BY_FUNDING]} />
        </Panel>
      )}
    </>
  );
}
