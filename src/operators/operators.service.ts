import { Injectable } from '@nestjs/common';
import { found } from '../infra/common';
import { Database, ORDINARY } from '../infra/db';
import type { Operator } from './operator.entity';
import { OperatorsRepository } from './operators.repository';

@Injectable()
export class OperatorsService {
  constructor(
    private readonly database: Database,
    private readonly operators: OperatorsRepository,
  ) {}

  getAll(): Promise<Operator[]> {
    return this.database.transaction(ORDINARY, (tx) => this.operators.findAll(tx));
  }

  async get(id: string): Promise<Operator> {
    const operator = await this.database.transaction(ORDINARY, (tx) => this.operators.find(tx, id));
    return found(operator, `operator ${id}`);
  }
}
