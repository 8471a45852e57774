import { Injectable } from '@nestjs/common';
import { Database } from '../platform/database/database';
import { found } from '../platform/refusal';
import type { Author } from './caller';
import { recordChange } from './changes';
import type { OperatorChange } from './operator.dto';
import type { Operator } from './operator.entity';
import { OperatorsRepository } from './operators.repository';

@Injectable()
export class OperatorsService {
  constructor(
    private readonly database: Database,
    private readonly operators: OperatorsRepository,
  ) {}

  all(): Promise<Operator[]> {
    return this.database.read((tx) => this.operators.all(tx));
  }

  async get(id: string): Promise<Operator> {
    const operator = await this.database.read((tx) => this.operators.find(tx, id));
    return found(operator, `operator ${id}`);
  }

  change(author: Author, { status, reason }: OperatorChange): Promise<Operator> {
    const id = author.operatorId;
    return this.database.transactionAbout(id, async (tx) => {
      const before = await this.operators.lock(tx, id);
      const after = { id, status };
      await this.operators.update(tx, after);
      await recordChange(tx, author, {
        subject: 'operator',
        subjectId: id,
        action: 'changed',
        reason,
        before,
        after,
      });
      return after;
    });
  }
}
