import { Injectable } from '@nestjs/common';
import type { Transaction } from '../infra/db';
import { Operator } from './operator.entity';
import type { Policy } from './policy.dto';

@Injectable()
export class OperatorsRepository {
  findAll(tx: Transaction): Promise<Operator[]> {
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

  async findPolicy(tx: Transaction, id: string): Promise<Policy | null> {
    return (await this.find(tx, id))?.policy ?? null;
  }

  /** It cannot change until the transaction ends. */
  async holdPolicy(tx: Transaction, id: string): Promise<Policy | null> {
    const lock = { mode: 'pessimistic_read' } as const;
    return (await tx.repository(Operator).findOneOrFail({ where: { id }, lock })).policy;
  }

  async insertIfNew(tx: Transaction, id: string): Promise<void> {
    await tx.insertIfNew(Operator, { id, status: 'open' });
  }

  async update(tx: Transaction, { id, status, policy }: Operator): Promise<void> {
    await tx.repository(Operator).update({ id }, { status, policy });
  }
}
