import { Injectable } from '@nestjs/common';
import type { Transaction } from '../platform/database/database';
import { Operator } from './operator.entity';

@Injectable()
export class OperatorsRepository {
  all(tx: Transaction): Promise<Operator[]> {
    return tx.repository(Operator).find({ order: { id: 'ASC' } });
  }

  find(tx: Transaction, id: string): Promise<Operator | null> {
    return tx.repository(Operator).findOneBy({ id });
  }

  lock(tx: Transaction, id: string): Promise<Operator> {
    return tx
      .repository(Operator)
      .findOneOrFail({ where: { id }, lock: { mode: 'for_no_key_update' } });
  }

  async insertIfNew(tx: Transaction, operator: Operator): Promise<void> {
    await tx.insertIfNew(Operator, operator);
  }

  async update(tx: Transaction, { id, status }: Operator): Promise<void> {
    await tx.repository(Operator).update({ id }, { status });
  }
}
