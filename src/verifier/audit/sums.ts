import { type EntryOf, type RoundRecord, show } from '../../evidence';
import { type Fields, isMainGame, sumWagers, wagerLinesOf } from '../../game/engine';
import type { Balance } from '../cross-check/balances';
import { fault, type Findings } from '../findings';
import { getOrInsert } from '../maps';
import { moneyIn } from '../output/money-text';
import { objectsIn } from './sealing-check';
import type { AuditedServer } from './server';

const OF_ROUNDS = [
  'rounds',
  'stakes',
  'payouts',
  'voids',
  'refunds',
  'sideBetStakes',
  'sideBetPayouts',
  'grossGamingRevenue',
  'sideBetRevenue',
  'mainGameRevenue',
  'freeChipPayouts',
  'cashRevenue',
] as const;
const OF_TRANSFERS = ['deposits', 'withdrawals'] as const;

type Figure = (typeof OF_ROUNDS | typeof OF_TRANSFERS)[number];

/** A sum above 2^53 is kept as text, because a JSON number would lose its last digits. */
type Exact = number | string;

type Figures<Value> = Partial<Record<Figure, Value>>;
type Hour = { startsAt: number; currency: string } & Figures<Exact>;

export interface SavedSums {
  /** The reports have been checked up to here. */
  closedBefore: string | null;
  hours: Hour[];
}

const HOUR_MS = 3_600_000;
/** A command is dated before it commits, so an hour is closed only this long after its end. */
const LATE_MS = 60_000;
/** These bound a period, so that the server can read all of its rows in time. */
const PERIOD_MS = 31 * 24 * HOUR_MS;
const PERIOD_ROUNDS = 500_000;

/** Keeps the auditor's own sums by the hour, and compares the server's reports with them. */
export class HourlySums {
  closedBefore: string | null;
  private readonly hours = new Map<string, Hour>();

  constructor(
    saved: SavedSums,
    private readonly findings: Findings,
  ) {
    this.closedBefore = saved.closedBefore;
    // Release 1.1.0 saved no `cashRevenue`, and knew only cash.
    for (const hour of saved.hours)
      this.hours.set(`${hour.startsAt} ${hour.currency}`, {
        cashRevenue: hour.grossGamingRevenue ?? 0,
        ...hour,
      });
  }

  addRound({ id, endedAt, currency, status, events }: RoundRecord): void {
    const lines = wagerLinesOf(events);
    const { staked, paid } = sumWagers(lines);
    const main = sumWagers(lines.filter(isMainGame));
    const [sideBetStakes, sideBetPayouts] = [staked - main.staked, paid - main.paid];
    const freeChipPayouts = sumWagers(lines.filter(({ wager }) => wager === 'free_chip')).paid;
    const settled = {
      rounds: 1,
      stakes: staked,
      payouts: paid,
      sideBetStakes,
      sideBetPayouts,
      grossGamingRevenue: staked - paid,
      sideBetRevenue: sideBetStakes - sideBetPayouts,
      mainGameRevenue: main.staked - main.paid,
      freeChipPayouts,
      cashRevenue: staked - paid + freeChipPayouts,
    };
    const figures = status === 'void' ? { voids: 1, refunds: paid } : settled;
    this.add(`round ${id}`, endedAt, currency, figures);
  }

  addTransfer({ id, at, currency, kind, amount }: EntryOf<'transfer'>): void {
    this.add(`${kind} ${id}`, at, currency, { [`${kind}s`]: amount });
  }

  /** Checks the reports of the hours that end before `completeBefore`. Returns whether there were any. */
  async close(
    server: AuditedServer,
    completeBefore: number,
    balances: Balance[] = [],
  ): Promise<boolean> {
    // The auditor's own clock bounds this too. Otherwise a host could close future hours before they are checked.
    const end = Math.floor((Math.min(completeBefore, Date.now()) - LATE_MS) / HOUR_MS) * HOUR_MS;
    const before = this.closedBefore;
    while (Number.isFinite(end) && !(Date.parse(this.closedBefore ?? '') >= end)) {
      const to = this.endOfPeriod(end);
      const period = { from: this.closedBefore, to: new Date(to).toISOString() };
      await this.compare(server, period, this.takeBefore(to), balances);
      this.closedBefore = period.to;
    }
    return this.closedBefore !== before;
  }

  saved(): SavedSums {
    return { closedBefore: this.closedBefore, hours: [...this.hours.values()] };
  }

  private add(what: string, at: string, currency: string, figures: Figures<number>): void {
    if (Date.parse(at) < Date.parse(this.closedBefore ?? '')) {
      const message = `the ${what} is dated ${at}, in a period that an earlier audit had closed`;
      this.findings.fail('reports', 'period', message);
      return;
    }
    const startsAt = Math.floor(Date.parse(at) / HOUR_MS) * HOUR_MS;
    const hour = getOrInsert(this.hours, `${startsAt} ${currency}`, { startsAt, currency });
    for (const [figure, amount] of Object.entries(figures) as [Figure, number][])
      hour[figure] = toExact(BigInt(hour[figure] ?? 0) + BigInt(amount));
  }

  /** The next period has one hour at least. */
  private endOfPeriod(latest: number): number {
    const hours = [...this.hours.values()].sort((a, b) => a.startsAt - b.startsAt);
    let rounds = 0;
    const last = hours.find((hour) => (rounds += Number(hour.rounds ?? 0)) >= PERIOD_ROUNDS);
    return Math.min(
      latest,
      (hours[0]?.startsAt ?? latest) + PERIOD_MS,
      (last?.startsAt ?? latest) + HOUR_MS,
    );
  }

  private takeBefore(end: number): Hour[] {
    return [...this.hours].flatMap(([key, hour]) =>
      hour.startsAt < end && this.hours.delete(key) ? hour : [],
    );
  }

  private async compare(
    server: AuditedServer,
    period: { from: string | null; to: string },
    own: Hour[],
    balances: Balance[],
  ): Promise<void> {
    const revenue = await server.json('/audit/reports/revenue', period);
    // A period is checked only once. So the revenue is checked as it is served, and the reconciliation reads every row.
    const books = await server.json('/audit/reports/reconciliation', { ...period, full: 'true' });
    const when = `from ${period.from ?? 'the beginning'} to ${period.to}`;
    const totals = objectsIn([revenue.real, revenue.play]).flatMap(({ totals }) =>
      objectsIn(totals),
    );
    const transfers = [books.real, books.play].flatMap(objectsIn);
    for (const [report, { currenciesTooLarge }, rows, figures] of [
      ['revenue', revenue, totals, OF_ROUNDS],
      ['reconciliation', books, transfers, OF_TRANSFERS],
    ] as const) {
      const leftOut = new Set(
        Array.isArray(currenciesTooLarge) ? currenciesTooLarge.map(String) : [],
      );
      for (const currency of leftOut) {
        const isLarge =
          report === 'revenue'
            ? OF_ROUNDS.some((figure) => !isSafe(sumOf(own, currency, figure)))
            : this.mayOverflowReconciliation(own, currency, balances);
        const claim = `${when}, the server leaves ${show(currency)} out as too large to add up`;
        const message = `${claim}, and the logs show that it is not`;
        if (isLarge) this.findings.skip('reports', `In the ${report} ${claim}.`);
        else this.findings.fail('reports', `${report}.currenciesTooLarge`, message);
      }
      for (const currency of new Set([...own, ...rows].map((row) => String(row.currency)))) {
        if (leftOut.has(currency)) continue;
        for (const figure of figures) {
          // A server of release 1.1.0 does not report this figure.
          if (figure === 'cashRevenue' && !rows.some((row) => figure in row)) continue;
          const expected = sumOf(own, currency, figure);
          const stored = reportedIn(rows, currency, figure);
          if (isSafe(expected) && Number(expected) === stored) continue;
          const format = figure === 'rounds' || figure === 'voids' ? String : moneyIn(currency);
          const message = `${when}, in ${currency}, the server reports ${format(stored)} and the logs give ${format(expected)}`;
          const field = `${report}.${figure}`;
          this.findings.add(fault('reports', field, message, toExact(expected), stored));
        }
      }
    }
    if (books.balanced === true) return;
    const message = `${when}, the server's own books do not balance`;
    this.findings.fail('reports', 'reconciliation.balanced', message);
  }

  /**
   * The reconciliation also adds up the balances at both ends of the period. Those were at most
   * today's balances, with all that has left the wallets since the period began.
   */
  private mayOverflowReconciliation(own: Hour[], currency: string, balances: Balance[]): boolean {
    const since = [...own, ...this.hours.values()];
    const today = sumOf(balances, currency, 'balance');
    return [
      today + sumOf(since, currency, 'withdrawals', 'stakes', 'refunds'),
      sumOf(own, currency, 'deposits'),
      sumOf(own, currency, 'payouts', 'refunds'),
    ].some((sum) => !isSafe(sum));
  }
}

const isSafe = (sum: bigint): boolean => Number.isSafeInteger(Number(sum));

const toExact = (sum: bigint): Exact => (isSafe(sum) ? Number(sum) : String(sum));

function sumOf<Field extends string>(
  rows: ({ currency: string } & Partial<Record<NoInfer<Field>, Exact>>)[],
  currency: string,
  ...fields: Field[]
): bigint {
  const own = rows.filter((row) => row.currency === currency);
  const amounts = own.flatMap((row) => fields.map((field) => BigInt(row[field] ?? 0)));
  return amounts.reduce((sum, amount) => sum + amount, 0n);
}

const reportedIn = (rows: Fields[], currency: string, figure: Figure): number =>
  rows.reduce((sum, row) => sum + (row.currency === currency ? Number(row[figure] ?? 0) : 0), 0);
