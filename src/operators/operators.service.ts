import { Injectable } from '@nestjs/common';
import { found } from '../infra/common';
import { Database, only, type Reader, sql } from '../infra/db';
import { type Operator, partnerAccountOf } from './operator.entity';
import type { Policy } from './policy.dto';

const OPERATORS = sql`SELECT id, status, policy, partner_id, suspended FROM operators`;
const IS_PARTNER_ACCOUNT = sql`starts_with(id, ${partnerAccountOf('')})`;

const selectOperator = (id: string) => sql<Operator>`${OPERATORS} WHERE id = ${id}`;

@Injectable()
export class OperatorsService {
  constructor(private readonly database: Database) {}

  /** The casinos. A partner's account is not among them. */
  getAll(): Promise<Operator[]> {
    return this.database.rows(
      sql<Operator>`${OPERATORS} WHERE NOT ${IS_PARTNER_ACCOUNT} ORDER BY id`,
    );
  }

  /** The ids of the casinos and of the partners' accounts, because both keep signed books. */
  async getIdsWithBooks(): Promise<string[]> {
    const rows = await this.database.rows(
      sql<{ id: string }>`SELECT id FROM operators ORDER BY id`,
    );
    return rows.map(({ id }) => id);
  }

  async get(id: string, from: Reader = this.database): Promise<Operator> {
    return found((await from.rows(selectOperator(id)))[0], `operator ${id}`);
  }

  /** Changes to one operator take this lock, so that they run one after another. */
  async lock(tx: Reader, id: string): Promise<Operator> {
    const [operator] = await tx.rows(sql<Operator>`${selectOperator(id)} FOR NO KEY UPDATE`);
    return found(operator, `operator ${id}`);
  }

  /** Returns the policy, and keeps it from changing until the transaction ends. */
  async holdPolicy(tx: Reader, id: string): Promise<Policy | null> {
    return only(await tx.rows(sql<Operator>`${selectOperator(id)} FOR SHARE`)).policy;
  }
}
