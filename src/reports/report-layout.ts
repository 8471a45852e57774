import type { StreamableFile } from '@nestjs/common';
import { clockIn, isPlayMoney } from '../infra/common';
import { type CsvColumns, csvFile } from '../infra/http';
import type { CurrencyView } from '../operators';
import type { ReportPeriod } from './report.dto';

/** Lays out a report's rows as JSON or CSV. Play money is never mixed with real money. */
export class ReportLayout {
  constructor(
    readonly period: ReportPeriod,
    private readonly findCurrency: (code: string) => CurrencyView | undefined,
  ) {}

  splitByMoney<Row extends { currency: string }>(rows: Row[]): Record<'real' | 'play', Row[]> {
    return {
      real: rows.filter(({ currency }) => !this.isPlayMoney(currency)),
      play: rows.filter(({ currency }) => this.isPlayMoney(currency)),
    };
  }

  /** A file has only one list, so its first column says whether the money is real or play money. */
  toCsv<Row extends { currency: string }>(
    title: string,
    file: CsvColumns<Row>,
    rows: Row[],
  ): StreamableFile {
    const labelled = Object.entries(this.splitByMoney(rows)).flatMap(([money, own]) =>
      own.map((row) => ({ money, ...row })),
    );
    const units = { timeZone: this.period.timeZone, findCurrency: this.findCurrency };
    return csvFile<Row & { money: string }>(
      this.nameFile(title),
      { ...file, columns: ['money', ...file.columns] },
      units,
      labelled,
    );
  }

  private isPlayMoney(code: string): boolean {
    return this.findCurrency(code)?.playMoney ?? isPlayMoney(code);
  }

  /** Such as `revenue_acme_2027-01-01_2027-02-01_Europe-Rome_made-2027-02-01T080000Z`. */
  private nameFile(title: string): string {
    const { operator, from, to, timeZone, generatedAt } = this.period;
    const first = from ? clockIn(timeZone, from) : 'start';
    const end = to ? clockIn(timeZone, to) : 'now';
    const zone = timeZone.replace(/[/_]/g, '-');
    const made = `made-${generatedAt.slice(0, 19)}Z`;
    return [title, operator, first, end, zone, made].join('_').replaceAll(':', '');
  }
}
