import { Injectable } from '@nestjs/common';
import { Database } from '../platform/database/database';
import { found } from '../platform/refusal';
import type { Author } from './caller';
import { ChangesService } from './changes.service';
import type { OperatorChange } from './operator.dto';
import type { Operator } from './operator.entity';
import { OperatorsRepository } from './operators.repository';

@Injectable()
export class OperatorsService {
  constructor(
    private readonly database: Database,
    private readonly operators: OperatorsRepository,
    private readonly changes: ChangesService,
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
      await this.changes.record(tx, author, {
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
