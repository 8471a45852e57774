import type { Schemas } from '../../api/types';
import { type Column, Grid, moneyColumn } from '../grid';
import { Panel } from '../parts';

const BOOKS: Column<Schemas['Books']>[] = [
  moneyColumn('Opening', 'openingBalance'),
  moneyColumn('Deposits', 'deposits'),
  moneyColumn('Withdrawals', 'withdrawals'),
  moneyColumn('Stakes placed', 'stakes'),
  moneyColumn('Payouts', 'payouts'),
  moneyColumn('Refunds', 'refunds'),
  moneyColumn('External debits', 'externalDebits'),
  moneyColumn('External credits', 'externalCredits'),
  moneyColumn('Closing', 'closingBalance'),
  moneyColumn('Difference', 'difference'),
  moneyColumn('In-play difference', 'inPlayDifference'),
];

type Stakes = Schemas['Books'] & { settled: number; voided: number; unexplained: number };

/**
 * Revenue counts a stake when it is settled, and the ledger when it is placed. These columns
 * explain the difference.
 */
const STAKES: Column<Stakes>[] = [
  moneyColumn('Settled stakes', 'settled'),
  moneyColumn('+ Voided', 'voided'),
  moneyColumn('+ Open at the end', 'closingInPlay'),
  moneyColumn('− Open at the start', 'openingInPlay'),
  moneyColumn('+ Unexplained', 'unexplained'),
  moneyColumn('= Stakes placed', 'stakes'),
];

function stakesOf(books: Schemas['Books'], { totals }: Schemas['Revenue']): Stakes {
  const { stakes: settled = 0, refunds: voided = 0 } =
    totals.find(({ currency }) => currency === books.currency) ?? {};
  const unexplained = books.stakes - settled - voided - books.closingInPlay + books.openingInPlay;
  return { ...books, settled, voided, unexplained };
}

interface BalancesProps {
  title: string;
  revenue: Schemas['Revenue'];
  books: Schemas['Books'][];
}

export function BalancePanels({ title, revenue, books }: BalancesProps) {
  return (
    <>
      <Panel title={`${title}: from settled stakes to stakes placed`}>
        <Grid
          rows={books.map((each) => stakesOf(each, revenue))}
          columns={STAKES}
          empty="No money moved."
        />
        <p class="muted">
          The two reports are read a moment apart, so in a period that has not ended, play in
          between shows as unexplained.
        </p>
      </Panel>
      <Panel title={`${title}: players’ balances`}>
        <Grid rows={books} columns={BOOKS} empty="No money moved." />
      </Panel>
    </>
  );
}
