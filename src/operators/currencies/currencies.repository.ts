import { Injectable } from '@nestjs/common';
import { type Reader, sql, type Transaction } from '../../infra/db';
import { Keyset, type Page, type PageQuery } from '../../infra/http';
import { ownCode } from './currency.dto';
import { OwnCurrency } from './own-currency.entity';

const ownedBy = (operatorId: string) =>
  sql`SELECT * FROM currencies WHERE operator_id = ${operatorId}`;

@Injectable()
export class CurrenciesRepository {
  async find(from: Reader, operatorId: string, code: string): Promise<OwnCurrency | undefined> {
    return (await from.rows(sql<OwnCurrency>`${ownedBy(operatorId)} AND code = ${code}`))[0];
  }

  findAll(tx: Transaction, operatorId: string): Promise<OwnCurrency[]> {
    return tx.repository(OwnCurrency).findBy({ operatorId });
  }

  async page(from: Reader, operatorId: string, query: PageQuery): Promise<Page<OwnCurrency>> {
    const keyset = new Keyset(query, ownCode);
    const rows = await from.rows(
      sql<OwnCurrency>`${ownedBy(operatorId)} ${keyset.window('created_at', 'code')}`,
    );
    return keyset.page(rows, ({ createdAt, code }) => [createdAt, code]);
  }

  insertIfNew(tx: Transaction, currency: OwnCurrency): Promise<boolean> {
    return tx.insertIfNew(OwnCurrency, currency);
  }
}
