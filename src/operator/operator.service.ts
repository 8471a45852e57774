import { Injectable } from '@nestjs/common';
import type { Author } from '../access/caller';
import { ChangesService } from '../access/changes.service';
import { CurrenciesService } from '../access/currencies.service';
import type { OperatorChange, OperatorStatus } from '../access/operator.dto';
import type { Operator } from '../access/operator.entity';
import { OperatorsRepository } from '../access/operators.repository';
import { OperatorsService } from '../access/operators.service';
import type { Policy } from '../access/policy.dto';
import { Database, type Transaction } from '../platform/database/database';
import type { Asker } from '../platform/heavy-reads';
import { invalidField } from '../platform/refusal';
import { SessionsRepository } from '../sessions/sessions.repository';
import { ReturnFloorService } from '../tables/return-floor.service';
import { TablesService } from '../tables/tables.service';

const viewOf = ({ id, status, policy }: Operator): OperatorStatus => ({
  id,
  status,
  policy: policy ?? {},
});

/** An operator's own switches, which reach all of its tables and sessions. */
@Injectable()
export class OperatorService {
  constructor(
    private readonly database: Database,
    private readonly operators: OperatorsService,
    private readonly rows: OperatorsRepository,
    private readonly currencies: CurrenciesService,
    private readonly floor: ReturnFloorService,
    private readonly tables: TablesService,
    private readonly sessions: SessionsRepository,
    private readonly changes: ChangesService,
  ) {}

  async get(id: string): Promise<OperatorStatus> {
    return viewOf(await this.operators.get(id));
  }

  async change(author: Author, change: OperatorChange, asker: Asker): Promise<OperatorStatus> {
    const { status, policy, reason } = change;
    if (!status && !policy) throw invalidField('status', 'is required, unless there is a policy');
    if (policy) await this.check(author.operatorId, policy);
    const tablesBelow = await this.floor.survey(policy, asker);
    return this.database.transactionAbout(author.operatorId, async (tx) => {
      const before = await this.rows.lock(tx, author.operatorId);
      for (const id of await tablesBelow(tx))
        await this.tables.changeIn(tx, author, id, { status: 'closed', reason });
      return this.save(tx, author, before, change);
    });
  }

  private async check(operatorId: string, { sessionLossCaps: caps = [] }: Policy): Promise<void> {
    const field = 'policy.sessionLossCaps';
    await this.currencies.checkEach(operatorId, caps, field);
    if (new Set(caps.map(({ currency }) => currency)).size < caps.length)
      throw invalidField(field, 'must not repeat a currency');
  }

  private async save(
    tx: Transaction,
    author: Author,
    before: Operator,
    { status, policy, reason }: OperatorChange,
  ): Promise<OperatorStatus> {
    const id = author.operatorId;
    const isOff = policy && Object.values(policy).every((value) => value === undefined);
    const changed = {
      id,
      status: status ?? before.status,
      policy: isOff ? null : (policy ?? before.policy),
    };
    await this.rows.update(tx, changed);
    if (policy) await this.sessions.bringUnder(tx, id, policy, before.policy);
    const after = viewOf(changed);
    await this.changes.record(tx, author, {
      subject: 'operator',
      subjectId: id,
      action: 'changed',
      reason,
      before: viewOf(before),
      after,
    });
    return after;
  }
}
