import { Injectable } from '@nestjs/common';
import { Database } from '../platform/database/database';
import { found } from '../platform/refusal';
import type { Author } from './caller';
import { recordChange } from './changes';
import type { OperatorChange } from './operator.dto';
import { Operator } from './operator.entity';

@Injectable()
export class OperatorsService {
  constructor(private readonly database: Database) {}

  all(): Promise<Operator[]> {
    return this.database.entities((entities) => entities.find(Operator, { order: { id: 'ASC' } }));
  }

  async get(id: string): Promise<Operator> {
    const operator = await this.database.entities((entities) =>
      entities.findOneBy(Operator, { id }),
    );
    return found(operator, `operator ${id}`);
  }

  change(author: Author, { status, reason }: OperatorChange): Promise<Operator> {
    const id = author.operatorId;
    return this.database.transactionAbout(id, async (tx) => {
      const lock = { mode: 'for_no_key_update' } as const;
      const before = await tx.entities.findOneOrFail(Operator, { where: { id }, lock });
      const after = { id, status };
      await tx.entities.update(Operator, { id }, { status });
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
