import { Injectable } from '@nestjs/common';
import { Refusal } from '../infra/common';
import { Database, ORDINARY, queued, type Transaction } from '../infra/db';
import { type RequestContext, shouldWrite } from '../infra/http';
import {
  type Author,
  ChangesService,
  CurrenciesService,
  Operator,
  type OperatorChange,
  OperatorsService,
  type OperatorStatus,
  type Policy,
  viewOfOperator,
} from '../operators';
import { applyPolicyToSessions } from '../sessions';
import { GamesService, GameTable, TablesService } from '../tables';
import { changesPolicy, checkOperatorChange, policyAfter } from './policy-change';

const findOpenTables = (tx: Transaction, operatorId: string) =>
  tx.repository(GameTable).findBy({ operatorId, status: 'open' });

/** An operator's status and policy, which apply to all of its tables and sessions. */
@Injectable()
export class PolicyService {
  constructor(
    private readonly database: Database,
    private readonly operators: OperatorsService,
    private readonly currencies: CurrenciesService,
    private readonly games: GamesService,
    private readonly tables: TablesService,
    private readonly changes: ChangesService,
  ) {}

  async get(id: string): Promise<OperatorStatus> {
    return viewOfOperator(await this.operators.get(id));
  }

  async change(author: Author, change: OperatorChange, ctx: RequestContext, ifMatch?: string) {
    const { operatorId: id } = author;
    const { policy, removeSessionLossCaps, reason } = change;
    checkOperatorChange(change);
    await this.currencies.checkEach(id, policy?.sessionLossCaps, 'policy.sessionLossCaps');
    await this.currencies.checkEach(id, removeSessionLossCaps, 'removeSessionLossCaps');
    const isBelowFloor = policy?.minReturnPercent && (await this.judgeOpenGames(policy, ctx));

    return this.database.transaction(queued(id), async (tx) => {
      const before = await this.operators.lock(tx, id);

      const after = {
        status: change.status ?? before.status,
        policy: changesPolicy(change) ? policyAfter(before.policy, change) : before.policy,
      };
      const view = viewOfOperator({ ...before, ...after });
      if (!shouldWrite(ifMatch, { before: viewOfOperator(before), after: view })) return view;

      if (isBelowFloor) await this.closeTables(tx, author, isBelowFloor, reason);
      await tx.repository(Operator).update({ id }, after);
      if (policy) await applyPolicyToSessions(tx, id, policy, before.policy);

      await this.changes.record(tx, author, {
        subject: 'operator',
        subjectId: id,
        action: 'changed',
        reason,
        before: viewOfOperator(before),
        after: view,
      });
      return view;
    });
  }

  /**
   * Says, for each open table's game, whether it returns less than `minReturnPercent`. An analysis
   * takes seconds, so this runs before the transaction.
   */
  private async judgeOpenGames(policy: Policy, ctx: RequestContext): Promise<Map<string, boolean>> {
    const open = await this.database.transaction(ORDINARY, (tx) =>
      findOpenTables(tx, ctx.operatorId),
    );
    const isBelowFloor = new Map<string, boolean>();
    for (const gameId of new Set(open.map((table) => table.gameId)))
      isBelowFloor.set(gameId, (await this.games.findShortfall(gameId, policy, ctx)) !== null);
    return isBelowFloor;
  }

  private async closeTables(
    tx: Transaction,
    author: Author,
    isBelowFloor: Map<string, boolean>,
    reason: string,
  ): Promise<void> {
    for (const { id, gameId } of await findOpenTables(tx, author.operatorId)) {
      if (!isBelowFloor.has(gameId))
        throw new Refusal('unavailable', 'A table has just opened. Send the same request again.');
      if (isBelowFloor.get(gameId))
        await this.tables.changeIn(tx, author, id, { status: 'closed', reason });
    }
  }
}
