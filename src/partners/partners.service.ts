import { Injectable } from '@nestjs/common';
import { chunksOf, found, Refusal, type Time } from '../infra/common';
import { Database, MAINTENANCE, queued, sql, type Transaction } from '../infra/db';
import { mapPage, type Page, type PageQuery, readPage } from '../infra/http';
import {
  type Author,
  byHost,
  ChangesService,
  DEMO_OPERATOR,
  holdKeys,
  type KeyCaller,
  KeysService,
  Operator,
  operatorName,
  OperatorsService,
  type OperatorStatus,
  partnerAccountOf,
  PartnerCopiesService,
  type Revocation,
  RevocationsService,
  viewOfOperator,
} from '../operators';
import type { Suspension } from './partner.dto';

/** A partner's report reads every operator, and each of its keys is copied to every operator. */
const MAX_OPERATORS = 1000;

type Reachable = Operator & { createdAt: Time };

/** The operators at which a partner's key works. */
const reachableBy = ({ keyId, partnerId }: KeyCaller) => sql<Reachable>`
  SELECT * FROM (
    SELECT o.*, k.created_at FROM api_keys k JOIN operators o ON o.id = k.operator_id
    WHERE k.id = ${keyId} AND k.revoked_at IS NULL AND o.partner_id = ${partnerId}) reachable
  WHERE true`;

/** Which operators belong to which partner. */
@Injectable()
export class PartnersService {
  constructor(
    private readonly database: Database,
    private readonly operators: OperatorsService,
    private readonly keys: KeysService,
    private readonly copies: PartnerCopiesService,
    private readonly revocations: RevocationsService,
    private readonly changes: ChangesService,
  ) {}

  async list(caller: KeyCaller, query: PageQuery): Promise<Page<OperatorStatus>> {
    const page = await readPage(this.database, reachableBy(caller), query, operatorName);
    return mapPage(
      { ...page, items: await this.keepAuthentic(caller, page.items) },
      viewOfOperator,
    );
  }

  async getAll(caller: KeyCaller): Promise<Operator[]> {
    const all = await this.database.rows(sql<Reachable>`${reachableBy(caller)} ORDER BY id`);
    return this.keepAuthentic(caller, all);
  }

  createOperator(caller: KeyCaller, id: string): Promise<OperatorStatus> {
    return this.database.transaction(queued(caller.operatorId), async (tx) => {
      await this.keys.hold(tx, caller);
      if (id === DEMO_OPERATOR || !(await tx.insertIfNew(Operator, { id, status: 'open' })))
        throw new Refusal('already_exists', `The name ${id} is taken.`);
      await this.attach(tx, { operatorId: id, keyId: caller.keyId }, caller.partnerId);
      return viewOfOperator(await this.operators.get(id, tx));
    });
  }

  async suspend(caller: KeyCaller, id: string, { suspended, reason }: Suspension) {
    const author = found(await this.keys.findCallerAt(id, caller), `operator ${id}`);
    return this.database.transaction(queued(id), async (tx) => {
      const before = await this.operators.lock(tx, id);
      if (before.suspended !== suspended) {
        await tx.repository(Operator).update({ id }, { suspended });
        const action = suspended ? 'suspended' : 'resumed';
        await this.changes.record(tx, author, {
          subject: 'operator',
          subjectId: id,
          action,
          reason,
        });
      }
      return viewOfOperator({ ...before, suspended });
    });
  }

  /**
   * For the host. The operator's former partner loses its access, and its suspension ends. With a null `partnerId`,
   * the operator then belongs to no partner.
   */
  assign(operatorId: string, partnerId: string | null, revocation: Partial<Revocation>) {
    return this.database.transaction(MAINTENANCE, async (tx) => {
      const { partnerId: former } = await this.operators.get(operatorId, tx);
      if (former === partnerId)
        throw new Refusal(
          'already_exists',
          `${operatorId} belongs to ${partnerId ?? 'no partner'} already.`,
        );
      if (former) await this.operators.lock(tx, partnerAccountOf(former));
      const ended = await this.revocations.revokeCopiesAt(tx, operatorId, revocation);
      const refusedKeys = await this.attach(tx, byHost(operatorId), partnerId, revocation.reason);
      return { ...ended, refusedKeys };
    });
  }

  /** Returns the partner's keys that cannot work at the operator. */
  private async attach(tx: Transaction, author: Author, partnerId: string | null, reason?: string) {
    const { operatorId: id } = author;
    if (partnerId) await this.lockWithRoom(tx, partnerId);
    const before = await this.operators.lock(tx, id);
    await tx.repository(Operator).update({ id }, { partnerId, suspended: false });
    const refusedKeys = partnerId ? await this.copies.copyAllKeys(tx, author, partnerId) : [];
    await this.changes.record(tx, author, {
      subject: 'operator',
      subjectId: id,
      action: 'assigned',
      reason,
      before: { partnerId: before.partnerId },
      after: { partnerId },
    });
    return refusedKeys;
  }

  /** A key that is made or revoked meanwhile waits for these locks, and then finds the new operator. */
  private async lockWithRoom(tx: Transaction, partnerId: string): Promise<void> {
    await holdKeys(tx, partnerAccountOf(partnerId));
    await this.operators.lock(tx, partnerAccountOf(partnerId));
    if ((await tx.repository(Operator).countBy({ partnerId })) >= MAX_OPERATORS)
      throw new Refusal('limit_exceeded', `A partner may have ${MAX_OPERATORS} operators.`);
  }

  /** A forged copy of a key gives no access, and so must not show its operator either. */
  private async keepAuthentic<Row extends Operator>(
    caller: KeyCaller,
    operators: Row[],
  ): Promise<Row[]> {
    const kept: Row[] = [];
    for (const chunk of chunksOf(operators, 50)) {
      const callers = await Promise.all(chunk.map(({ id }) => this.keys.findCallerAt(id, caller)));
      kept.push(...chunk.filter((_, index) => callers[index]));
    }
    return kept;
  }
}
