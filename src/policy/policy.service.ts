import { Injectable } from '@nestjs/common';
import { invalidField } from '../infra/common';
import { Database, queued, type Transaction } from '../infra/db';
import type { RequestContext } from '../infra/http';
import {
  type Author,
  ChangesService,
  CurrenciesService,
  type Operator,
  type OperatorChange,
  OperatorsRepository,
  OperatorsService,
  type OperatorStatus,
} from '../operators';
import { SessionsRepository } from '../sessions';
import { ReturnFloorService, TablesService } from '../tables';
import { changesPolicy, checkPolicyChange, policyAfter } from './policy-change';

const viewOf = ({ id, status, policy }: Operator): OperatorStatus => ({
  id,
  status,
  policy: policy ?? {},
});

/** An operator's own switches, which reach all of its tables and sessions. */
@Injectable()
export class PolicyService {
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

  async change(
    author: Author,
    change: OperatorChange,
    ctx: RequestContext,
  ): Promise<OperatorStatus> {
    const { status, policy, reason } = change;
    if (!status && !changesPolicy(change))
      throw invalidField('status', 'is required, unless the policy is changed');
    await this.check(author.operatorId, change);
    const tablesBelow = await this.floor.survey(policy, ctx);
    return this.database.transaction(queued(author.operatorId), async (tx) => {
      const before = await this.rows.lock(tx, author.operatorId);
      for (const id of await tablesBelow(tx))
        await this.tables.changeIn(tx, author, id, { status: 'closed', reason });
      return this.save(tx, author, before, change);
    });
  }

  private async check(operatorId: string, change: OperatorChange): Promise<void> {
    const { policy, removeSessionLossCaps } = change;
    checkPolicyChange(change);
    await this.currencies.checkEach(operatorId, policy?.sessionLossCaps, 'policy.sessionLossCaps');
    await this.currencies.checkEach(operatorId, removeSessionLossCaps, 'removeSessionLossCaps');
  }

  private async save(
    tx: Transaction,
    author: Author,
    before: Operator,
    change: OperatorChange,
  ): Promise<OperatorStatus> {
    const id = author.operatorId;
    const { status = before.status, policy, reason } = change;
    const changed = {
      id,
      status,
      policy: changesPolicy(change) ? policyAfter(before.policy, change) : before.policy,
    };
    await this.rows.update(tx, changed);
    if (policy) await this.sessions.applyPolicy(tx, id, policy, before.policy);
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
