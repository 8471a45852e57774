import { Injectable } from '@nestjs/common';
import { Counter, type Registry } from 'prom-client';
import { decimalsOf } from '../../infra/common';
import { Database } from '../../infra/db';
import { CommandsService } from '../../rounds';
import { addLabelledGauge, readInTime } from './gauges';
import { OPERATOR_GAUGES, TABLE_CURRENCIES, type TableCurrency } from './health.repository';

const STATUSES = ['settled', 'void'];

/** The metrics of each operator's play. Only the server that ends a round counts it, so a sum over servers is right. */
@Injectable()
export class OperatorMetricsService {
  private reading: Promise<TableCurrency[]> | undefined;

  constructor(
    private readonly database: Database,
    private readonly commands: CommandsService,
  ) {}

  addTo(registry: Registry): void {
    this.addCounters(registry);
    for (const [name, [help, statement]] of Object.entries(OPERATOR_GAUGES)) {
      const options = { name: `ventuno_operator_${name}`, help };
      addLabelledGauge(registry, { ...options, labelNames: ['operator'] }, () =>
        this.database.rows(statement),
      );
    }
    addLabelledGauge(
      registry,
      {
        name: 'ventuno_currency_decimals',
        help: 'How many digits of an amount in minor units follow the decimal mark',
        labelNames: ['operator', 'currency'],
      },
      async () =>
        (await this.readCurrencies()).map((row) => ({
          ...row,
          value: row.decimals ?? decimalsOf(row.currency) ?? NaN,
        })),
    );
  }

  private addCounters(registry: Registry): void {
    const addCounter = (
      name: string,
      help: string,
      label: string,
      valuesOf: (row: TableCurrency) => string[],
    ) => {
      const counter: Counter = new Counter({
        name: `ventuno_operator_${name}_total`,
        help,
        labelNames: ['operator', label],
        registers: [registry],
        // `rate()` cannot see a series go from absent to 1, so each series starts at 0.
        collect: async () => {
          for (const row of await readInTime(this.readCurrencies(), []))
            for (const value of valuesOf(row))
              counter.inc({ operator: row.operator, [label]: value }, 0);
        },
      });
      return counter;
    };
    const addMoney = (name: string) =>
      addCounter(
        name,
        `The ${name} of the rounds that this server settled, in minor units`,
        'currency',
        ({ currency }) => [currency],
      );
    const [stakes, payouts] = [addMoney('stakes'), addMoney('payouts')];
    const rounds = addCounter('rounds', 'Rounds that this server ended', 'status', () => STATUSES);
    const allRounds = new Counter({
      name: 'ventuno_rounds_total',
      help: 'Rounds that this server ended, for all operators',
      labelNames: ['status'],
      registers: [registry],
    });
    for (const status of STATUSES) allRounds.inc({ status }, 0);

    this.commands.ended.subscribe((round) => {
      const { operatorId: operator, status } = round;
      allRounds.inc({ status });
      rounds.inc({ operator, status });
      if (round.status !== 'settled') return;
      stakes.inc({ operator, currency: round.currency }, round.staked);
      payouts.inc({ operator, currency: round.currency }, round.paid);
    });
  }

  /** The metrics of one scrape share one query. */
  private readCurrencies(): Promise<TableCurrency[]> {
    return (this.reading ??= this.database
      .rows(TABLE_CURRENCIES)
      .finally(() => (this.reading = undefined)));
  }
}
