import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { decimalsOf, found, invalidField, isPlayMoney, Refusal } from '../../infra/common';
import { Database, queued, type Reader, RestoreGuard, type Transaction } from '../../infra/db';
import { mapPage, type Page, type PageQuery } from '../../infra/http';
import { currency } from '../../infra/validation';
import type { Author } from '../auth/caller';
import { ChangesService } from '../changes.service';
import { CurrenciesRepository } from './currencies.repository';
import type { CurrencyView, NewCurrency } from './currency.dto';

const viewOf = ({ code, decimals, playMoney }: CurrencyView): CurrencyView => ({
  code,
  decimals,
  playMoney,
});

/** What a code means to an operator. Its own goes first, in case ISO 4217 later takes the same letters. */
@Injectable()
export class CurrenciesService {
  /** A code never changes its meaning. */
  private readonly known = new LRUCache<string, number>({ max: 10_000 });

  constructor(
    private readonly database: Database,
    private readonly currencies: CurrenciesRepository,
    private readonly changes: ChangesService,
    guard: RestoreGuard,
  ) {
    guard.onRewind(() => this.known.clear());
  }

  /** Undefined if the operator has no such currency. */
  async findDecimals(
    operatorId: string,
    code: string,
    from: Reader = this.database,
  ): Promise<number | undefined> {
    const name = `${operatorId} ${code}`;
    const decimals =
      this.known.get(name) ??
      (await this.currencies.find(from, operatorId, code))?.decimals ??
      decimalsOf(code);
    this.known.set(name, decimals);
    return decimals;
  }

  async check(operatorId: string, code: string | undefined, field = 'currency'): Promise<void> {
    if (code === undefined || (await this.findDecimals(operatorId, code)) !== undefined) return;
    throw invalidField(field, `must be ${currency.expected}`);
  }

  async checkEach(
    operatorId: string,
    items: readonly { currency: string }[] = [],
    field: string,
  ): Promise<void> {
    for (const [index, item] of items.entries())
      await this.check(operatorId, item.currency, `${field}[${index}].currency`);
  }

  /** Gives the test of whether a code is play money. */
  async loadPlayMoneyTest(tx: Transaction, operatorId: string): Promise<(code: string) => boolean> {
    const own = new Map(
      (await this.currencies.findAll(tx, operatorId)).map(({ code, playMoney }) => [
        code,
        playMoney,
      ]),
    );
    return (code) => own.get(code) ?? isPlayMoney(code);
  }

  async get(operatorId: string, code: string): Promise<CurrencyView> {
    const own = await this.currencies.find(this.database, operatorId, code);
    if (own) return viewOf(own);
    return {
      code,
      decimals: found(decimalsOf(code), `currency ${code}`),
      playMoney: isPlayMoney(code),
    };
  }

  async list(operatorId: string, query: PageQuery): Promise<Page<CurrencyView>> {
    return mapPage(await this.currencies.page(this.database, operatorId, query), viewOf);
  }

  create(
    author: Author,
    { code, decimals, playMoney = false }: NewCurrency,
  ): Promise<CurrencyView> {
    const { operatorId } = author;
    const after = { code, decimals, playMoney };
    return this.database.transaction(queued(operatorId), async (tx) => {
      const row = { ...after, operatorId, createdAt: await tx.now() };
      if (decimalsOf(code) !== undefined || !(await this.currencies.insertIfNew(tx, row)))
        throw new Refusal(
          'already_exists',
          `${code} is a currency already, and a code never changes its meaning.`,
        );
      await this.changes.record(tx, author, {
        subject: 'currency',
        subjectId: code,
        action: 'created',
        after,
      });
      return after;
    });
  }
}
