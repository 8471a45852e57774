import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { decimalsOf, invalidField, isPlayMoney, Refusal } from '../../infra/common';
import { Database, queued, type Reader, RestoreGuard, sql } from '../../infra/db';
import { mapPage, type Page, type PageQuery, readPage, toDto } from '../../infra/http';
import { currency } from '../../infra/validation';
import type { Author } from '../auth/caller';
import { ChangesService } from '../changes.service';
import { CurrencyView, type NewCurrency, ownCode } from './currency.dto';
import { OwnCurrency } from './own-currency.entity';

const currenciesOf = (operatorId: string) =>
  sql<OwnCurrency>`SELECT * FROM currencies WHERE operator_id = ${operatorId}`;

function builtInCurrency(code: string): CurrencyView | undefined {
  const decimals = decimalsOf(code);
  return decimals === undefined ? undefined : { code, decimals, playMoney: isPlayMoney(code) };
}

/** An operator's own currency wins over a built-in one, because ISO 4217 may later take the same code. */
@Injectable()
export class CurrenciesService {
  /** A code never changes its meaning, so it can be cached. */
  private readonly cache = new LRUCache<string, CurrencyView>({ max: 10_000 });

  constructor(
    private readonly database: Database,
    private readonly changes: ChangesService,
    guard: RestoreGuard,
  ) {
    guard.onRewind(() => this.cache.clear());
  }

  async find(operatorId: string, code: string, from: Reader = this.database) {
    const name = `${operatorId} ${code}`;
    if (!this.cache.has(name)) {
      const [own] = await from.rows(
        sql<OwnCurrency>`${currenciesOf(operatorId)} AND code = ${code}`,
      );
      this.cache.set(name, own ? toDto(CurrencyView, own) : builtInCurrency(code));
    }
    return this.cache.get(name);
  }

  async check(operatorId: string, code: string | undefined, field = 'currency'): Promise<void> {
    if (code === undefined || (await this.find(operatorId, code))) return;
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

  /** Returns a function that finds any of the operator's currencies without a further query. */
  async loadAll(
    from: Reader,
    operatorId: string,
  ): Promise<(code: string) => CurrencyView | undefined> {
    const own = await from.rows(currenciesOf(operatorId));
    const byCode = new Map(own.map((row) => [row.code, row]));
    return (code) => byCode.get(code) ?? builtInCurrency(code);
  }

  async list(operatorId: string, query: PageQuery): Promise<Page<CurrencyView>> {
    const page = await readPage(this.database, currenciesOf(operatorId), query, ownCode, 'code');
    return mapPage(page, (row) => toDto(CurrencyView, row));
  }

  create(author: Author, { code, decimals, playMoney = false }: NewCurrency) {
    const { operatorId } = author;
    const after: CurrencyView = { code, decimals, playMoney };
    return this.database.transaction(queued(operatorId), async (tx) => {
      const row = { ...after, operatorId, createdAt: await tx.now() };
      if (builtInCurrency(code) || !(await tx.insertIfNew(OwnCurrency, row)))
        throw new Refusal('already_exists', `The currency ${code} exists, and cannot be changed.`);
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
