import { type EntryOf, type RoundRecord, show } from '../../evidence';
import { type Fields, isMainGame, isObject, sumWagers, wagerLinesOf } from '../../game/engine';
import type { Balance } from '../cross-check/balances';
import { fault, type Remarks } from '../findings';
import { moneyIn } from '../output/money-text';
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
] as const;
const OF_TRANSFERS = ['deposits', 'withdrawals'] as const;

type Figure = (typeof OF_ROUNDS | typeof OF_TRANSFERS)[number];

/** A sum above 2^53 is kept as text, because a JSON number would lose its last digits. */
type Exact = number | string;

type Hour = { startsAt: number; currency: string } & Partial<Record<Figure, Exact>>;

export interface SavedSums {
  /** The reports have been checked up to here. */
  closedBefore: string | null;
  hours: Hour[];
}

const HOUR_MS = 3_600_000;
/** A command is dated before it commits, so an hour is closed only this long after its end. */
const LATE_MS = 60_000;
/** Little enough for the server to read row by row. */
const PERIOD_MS = 31 * 24 * HOUR_MS;
const PERIOD_ROUNDS = 500_000;

/** The auditor's own sums by the hour, and the server's reports held against them. */
export class Sums {
  closedBefore: string | null;
  private readonly hours = new Map<string, Hour>();

  constructor(
    saved: SavedSums,
    private readonly remarks: Remarks,
  ) {
    this.closedBefore = saved.closedBefore;
    for (const hour of saved.hours)
      this.hours.set(`${hour.startsAt} ${hour.currency}`, { ...hour });
  }

  addRound({ id, endedAt, currency, status, events }: RoundRecord): void {
    const lines = wagerLinesOf(events);
    const { staked, paid } = sumWagers(lines);
    const { staked: sideBetStakes, paid: sideBetPayouts } = sumWagers(
      lines.filter((line) => !isMainGame(line)),
    );
    const sideBetRevenue = sideBetStakes - sideBetPayouts;
    this.add(
      `round ${id}`,
      endedAt,
      currency,
      status === 'void'
        ? { voids: 1, refunds: paid }
        : {
            rounds: 1,
            stakes: staked,
            payouts: paid,
            sideBetStakes,
            sideBetPayouts,
            grossGamingRevenue: staked - paid,
            sideBetRevenue,
            mainGameRevenue: staked - paid - sideBetRevenue,
          },
    );
  }

  addTransfer({ id, at, currency, kind, amount }: EntryOf<'transfer'>): void {
    this.add(`${kind} ${id}`, at, currency, { [`${kind}s`]: amount });
  }

  /** Both logs are complete up to `completeBefore`. Says whether any period was closed. */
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
      await this.compare(
        server,
        { from: this.closedBefore, to: new Date(to).toISOString() },
        this.takeBefore(to),
        balances,
      );
      this.closedBefore = new Date(to).toISOString();
    }
    return this.closedBefore !== before;
  }

  saved(): SavedSums {
    return { closedBefore: this.closedBefore, hours: [...this.hours.values()] };
  }

  private add(
    what: string,
    at: string,
    currency: string,
    figures: Partial<Record<Figure, number>>,
  ): void {
    if (Date.parse(at) < Date.parse(this.closedBefore ?? '')) {
      const message = `the ${what} is dated ${at}, in a period that an earlier audit had closed`;
      this.remarks.fail(fault('reports', 'period', message));
      return;
    }
    const startsAt = Math.floor(Date.parse(at) / HOUR_MS) * HOUR_MS;
    const hour = this.hours.get(`${startsAt} ${currency}`) ?? { startsAt, currency };
    this.hours.set(`${startsAt} ${currency}`, hour);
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
    // A period is closed for good, so the revenue is held to the logs as it is served, and every row is read too.
    const books = await server.json('/audit/reports/reconciliation', { ...period, full: 'true' });
    const when = `from ${period.from ?? 'the beginning'} to ${period.to}`;
    const totals = rowsIn(
      ...[revenue.real, revenue.play].map((money) => (isObject(money) ? money.totals : [])),
    );
    for (const [report, { currenciesTooLarge }, rows, figures] of [
      ['revenue', revenue, totals, OF_ROUNDS],
      ['reconciliation', books, rowsIn(books.real, books.play), OF_TRANSFERS],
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
        if (isLarge) this.remarks.skip('reports', `In the ${report} ${claim}.`);
        else
          this.remarks.fail(
            fault(
              'reports',
              `${report}.currenciesTooLarge`,
              `${claim}, and the logs show that it is not`,
            ),
          );
      }
      for (const currency of new Set([...own, ...rows].map((row) => String(row.currency)))) {
        if (leftOut.has(currency)) continue;
        for (const figure of figures) {
          const [expected, stored] = [
            sumOf(own, currency, figure),
            reportedIn(rows, currency, figure),
          ];
          if (isSafe(expected) && Number(expected) === stored) continue;
          const told = figure === 'rounds' || figure === 'voids' ? String : moneyIn(currency);
          const message = `${when}, in ${currency}, the server reports ${told(stored)} and the logs give ${told(expected)}`;
          this.remarks.fail({
            ...fault('reports', `${report}.${figure}`, message),
            expected: toExact(expected),
            stored,
          });
        }
      }
    }
    if (books.balanced !== true) {
      this.remarks.fail(
        fault(
          'reports',
          'reconciliation.balanced',
          `${when}, the server's own books do not balance`,
        ),
      );
    }
  }

  /**
   * The reconciliation also adds up the balances at both ends of the period. Those were at most
   * today's balances, with all that has left the wallets since the period began.
   */
  private mayOverflowReconciliation(own: Hour[], currency: string, balances: Balance[]): boolean {
    const since = [...own, ...this.hours.values()];
    const today = balances.reduce(
      (sum, wallet) => sum + (wallet.currency === currency ? BigInt(wallet.balance) : 0n),
      0n,
    );
    return [
      today + sumOf(since, currency, 'withdrawals', 'stakes', 'refunds'),
      sumOf(own, currency, 'deposits'),
      sumOf(own, currency, 'payouts', 'refunds'),
    ].some((sum) => !isSafe(sum));
  }
}

const rowsIn = (...lists: unknown[]): Fields[] => lists.flat().filter(isObject);

const isSafe = (sum: bigint): boolean => Number.isSafeInteger(Number(sum));

const toExact = (sum: bigint): Exact => (isSafe(sum) ? Number(sum) : String(sum));

const sumOf = (hours: Hour[], currency: string, ...figures: Figure[]): bigint =>
  hours
    .flatMap((hour) =>
      hour.currency === currency ? figures.map((figure) => hour[figure] ?? 0) : [],
    )
    .reduce<bigint>((sum, amount) => sum + BigInt(amount), 0n);

const reportedIn = (rows: Fields[], currency: string, figure: Figure): number =>
  rows.reduce((sum, row) => sum + (row.currency === currency ? Number(row[figure] ?? 0) : 0), 0);
