import { Injectable } from '@nestjs/common';
import { v7 as uuidv7 } from 'uuid';
import { found, invalidField, MAX_AMOUNT, Refusal, type Time } from '../infra/common';
import { Logger } from '../infra/config';
import { Keyring } from '../infra/crypto';
import {
  aboutPlayer,
  Database,
  only,
  queued,
  type Reader,
  retryOnDuplicate,
  sql,
  type Transaction,
} from '../infra/db';
import { HeavyReads, type Page, type Repeatable, type RequestContext } from '../infra/http';
import { type Author, ChangesService, CurrenciesService } from '../operators';
import { claimPlayers, isExcluded, type Player } from '../players';
import { checkSameRequest, hashIdempotencyKey, type IdempotencyHashes } from '../wallet';
import { isCancelled } from './free-chips';
import {
  type Grants,
  type GrantSearch,
  type GrantView,
  type NewGrants,
  viewOfGrant,
} from './grant.dto';
import { Grant, GRANT_MAC } from './grant.entity';
import { insertGrants, listGrants, selectGrants, selectTablesFor } from './grants.repository';

/** Gives players free chips. Each grant and each cancellation is a change, and so is in the books. */
@Injectable()
export class GrantsService {
  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly currencies: CurrenciesService,
    private readonly changes: ChangesService,
    private readonly heavy: HeavyReads,
    private readonly logger: Logger,
  ) {}

  async create(author: Author, key: string, asked: NewGrants): Promise<Repeatable<Grants>> {
    const { operatorId } = author;
    const hashes = hashIdempotencyKey({ operatorId, playerId: '' }, 'grant', key, asked);
    await this.currencies.check(operatorId, asked.currency);
    const attempt = () =>
      this.database.transaction(queued(`${operatorId}/grants`), async (tx) => {
        const first = await tx.rows(
          selectGrants(
            operatorId,
            sql`key_hash = decode(${hashes.keyHash}, 'hex') ORDER BY position`,
          ),
        );
        if (first[0]) checkSameRequest(hashes, first[0].requestHash);
        const now = await tx.now();
        const grants = first[0] ? first : await this.insert(tx, author, asked, hashes, now);
        return {
          replayed: first.length > 0,
          body: { items: grants.map((grant) => viewOfGrant(grant, now)) },
        };
      });
    // The same key was used on another server at the same moment, and the second attempt finds its grants.
    return retryOnDuplicate(attempt);
  }

  async get(operatorId: string, id: string): Promise<GrantView> {
    const [row] = await this.database.rows(selectGrants(operatorId, sql`id = ${id}`));
    const grant = found(row, `grant ${id}`);
    return viewOfGrant(grant, grant.now);
  }

  list(ctx: RequestContext, query: GrantSearch): Promise<Page<GrantView>> {
    return this.heavy.step(ctx, (reader) => listGrants(reader, ctx.operatorId, query));
  }

  /** A chip that is in a round is played to the end. A grant that has ended stays as it is. */
  async cancel(author: Author, id: string, reason: string): Promise<GrantView> {
    const { operatorId } = author;
    const { playerId } = await this.get(operatorId, id);
    return this.database.transaction(queued(aboutPlayer({ operatorId, playerId })), async (tx) => {
      await claimPlayers(tx, operatorId, [playerId]);
      const { now, ...grant } = only(await tx.rows(selectGrants(operatorId, sql`id = ${id}`)));
      if (isCancelled(grant) || grant.expiresAt <= now) return viewOfGrant(grant, now);
      await tx.repository(Grant).update({ operatorId, id }, { endsAt: now });
      const after = viewOfGrant({ ...grant, endsAt: now }, now);
      await this.changes.record(tx, author, {
        subject: 'player',
        subjectId: playerId,
        action: 'grant_cancelled',
        reason,
        before: viewOfGrant(grant, now),
        after,
      });
      return after;
    });
  }

  keepAuthentic(grants: Grant[] | null): Grant[] {
    return (grants ?? []).filter((grant) => {
      if (this.keyring.isAuthentic(GRANT_MAC, grant)) return true;
      this.logger.error(
        { operatorId: grant.operatorId, grantId: grant.id },
        'a grant was forged or edited',
      );
      return false;
    });
  }

  private async insert(
    tx: Transaction,
    author: Author,
    asked: NewGrants,
    hashes: IdempotencyHashes,
    now: Time,
  ): Promise<Grant[]> {
    const { operatorId } = author;
    const { playerIds, tableIds = null, campaign = null, ...terms } = asked;
    if (terms.expiresAt <= now) throw invalidField('expiresAt', 'must be in the future');
    if (new Set(playerIds).size < playerIds.length)
      throw invalidField('playerIds', 'must not name a player twice');
    if (terms.amount * terms.count * playerIds.length > MAX_AMOUNT)
      throw invalidField('count', `makes the chips of all players worth more than ${MAX_AMOUNT}`);
    await checkTables(tx, operatorId, asked);
    checkNoneExcluded(await claimPlayers(tx, operatorId, playerIds), now);
    const shared = {
      ...terms,
      ...hashes,
      operatorId,
      tableIds,
      campaign,
      used: 0,
      createdAt: now,
      endsAt: terms.expiresAt,
    };
    const grants = playerIds.map((playerId, position) =>
      this.keyring.signed(GRANT_MAC, { ...shared, id: uuidv7(), playerId, position }),
    );
    await tx.rows(insertGrants(operatorId, grants));
    await this.changes.recordAll(
      tx,
      author,
      grants.map((grant) => ({
        subject: 'player',
        subjectId: grant.playerId,
        action: 'granted',
        reason: grant.reason,
        after: viewOfGrant(grant, now),
      })),
    );
    return grants;
  }
}

/** A chip that no table takes would never be seen. But chips may be granted before their currency has a table. */
async function checkTables(tx: Reader, operatorId: string, asked: NewGrants): Promise<void> {
  const tables = await tx.rows(selectTablesFor(operatorId, asked));
  const notTakenBy = (tables: string) =>
    invalidField('amount', `must fit the minBet, maxBet and betStep of ${tables}`);
  for (const id of asked.tableIds ?? []) {
    const { currency, takesChip } = found(
      tables.find((each) => each.id === id),
      `table ${id}`,
    );
    if (currency !== asked.currency)
      throw invalidField('tableIds', `names the table ${id}, which is in ${currency}`);
    if (!takesChip) throw notTakenBy(`the table ${id}`);
  }
  if (tables.length > 0 && !tables.some(({ takesChip }) => takesChip))
    throw notTakenBy(`a table in ${asked.currency}`);
}

function checkNoneExcluded(players: Player[], now: Time): void {
  const excluded = players
    .filter((player) => isExcluded(player, now))
    .map(({ id }) => JSON.stringify(id));
  if (excluded.length === 0) return;
  throw new Refusal(
    'player_blocked',
    `No chips were granted. These players are excluded: ${excluded.join(', ')}.`,
  );
}
