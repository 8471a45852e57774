import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { formatFor, formatOf } from '../../evidence';
import { latestOf, Refusal, type Time, UnreadableValue } from '../../infra/common';
import { Logger } from '../../infra/config';
import { Conflict, Database } from '../../infra/db';
import { SelfCheck } from '../../infra/integrity';
import { ChangesService, type SessionCaller } from '../../operators';
import { limitsAt, PlayersService, usagesAt } from '../../players';
import { TableVersionsService } from '../../tables';
import { checkSameRequest, type IdempotencyHashes, WalletsService } from '../../wallet';
import type { Elsewhere, InPlay, Situation } from '../decide/situation';
import type { Reading } from '../instances.repository';
import { RoundsRepository } from '../rounds.repository';
import { SeedsService } from '../seeds.service';
import { roundIn, unpack } from '../stored/stored-round';
import type { InstanceKey, InstanceState } from '../stored/table-instance.entity';

export interface Command {
  instance: InstanceKey;
  /** Absent for a timeout or a void. */
  sender?: SessionCaller;
  /** Absent for a bet, which goes to whichever round is open, or opens one. */
  roundId?: string;
  /** A bet's idempotency key. */
  key?: IdempotencyHashes;
  stakes?: boolean;
  /** Credits to an operator's wallet are kept for review instead of being sent. */
  holdsCredits?: boolean;
}

/** This server will not play on the round. */
export class Unplayable extends Refusal {}

/** It can still be voided, by what the ledger took. */
export class EditedRound extends Unplayable {}

export const unknownFormat = (roundId: string, format: number): Unplayable =>
  new Unplayable(
    'unavailable',
    `Round ${roundId} is in format ${format}, which needs a later release than this server's.`,
  );

const NO_LIMITS = { limits: [], usages: [], fresh: [] };

/** Turns what was read into what can be decided on, believing only what is authentic. */
@Injectable()
export class SituationsService {
  private readonly reported = new LRUCache<string, true>({ max: 1000, ttl: 60_000 });

  constructor(
    private readonly database: Database,
    private readonly rounds: RoundsRepository,
    private readonly versions: TableVersionsService,
    private readonly seeds: SeedsService,
    private readonly players: PlayersService,
    private readonly wallets: WalletsService,
    private readonly logger: Logger,
    private readonly changes: ChangesService,
    private readonly selfCheck: SelfCheck,
  ) {}

  async of({ roundId, key, sender }: Command, reading: Reading): Promise<Situation> {
    const { operatorId, firstRoundId } = reading;
    if (key && firstRoundId) {
      checkSameRequest(key, reading.firstRequestHash);
      return this.elsewhere(operatorId, sender?.playerId, firstRoundId);
    }
    if (roundId && roundId !== reading.roundId) {
      const other = await this.elsewhere(operatorId, sender?.playerId, roundId);
      // It has opened here since the place was read.
      if (!other.round.endedAt && other.round.tableId === reading.tableId) throw new Conflict();
      return other;
    }
    return this.inPlay(reading, sender);
  }

  async elsewhere(operatorId: string, playerId = '', roundId: string): Promise<Elsewhere> {
    const row = await this.rounds.findForPlayer(operatorId, playerId, roundId);
    const [round, config] = [unpack(row), await this.versions.getConfig(row)];
    return {
      inPlay: false,
      round,
      config,
      provider: this.wallets.getProvider(row.walletId),
      balance: row.balance ?? 0,
      owed: row.owed,
    };
  }

  private async inPlay(reading: Reading, sender: SessionCaller | undefined): Promise<InPlay> {
    const earliest = latestOf(reading.now, reading.sessionStartedAt, reading.lastMovedAt);
    const instance = reading.roundId ? reading : await this.opening(reading, earliest);
    const row = roundIn(instance);
    const format = formatOf(row.format);
    if (!format) throw this.report(row, unknownFormat(row.id, row.format));
    const serverSeed = this.seeds.openSeed(instance);
    if (!serverSeed || (instance === reading && !this.seeds.isAuthentic(reading))) {
      const detail = `Round ${row.id} was edited in the database, so it can only be voided.`;
      throw this.report(row, new EditedRound('unavailable', detail));
    }
    const round = unpack(row);
    const { limits, usages, fresh } =
      sender && reading.limited
        ? await this.limitsOf(sender, reading.limited, reading.now)
        : NO_LIMITS;
    return {
      inPlay: true,
      round,
      config: await this.pinnedBy(row),
      provider: this.wallets.getProvider(round.walletId),
      balance: reading.balance ?? 0,
      owed: reading.owed,
      reading,
      instance,
      format,
      serverSeed,
      at: latestOf(earliest, round.events.at(-1)?.at),
      limits,
      usages,
      fresh,
      hasPassedSelfCheck: this.selfCheck.hasPassed,
    };
  }

  /** The round that the place is committed to, before its first bet, and a commitment to the next. */
  private async opening(reading: Reading, startedAt: Time): Promise<InstanceState> {
    const {
      operatorId,
      playerId,
      tableId,
      version,
      nextRoundId: id,
      latestVersion: tableVersion,
    } = reading;
    if (!this.seeds.isAuthentic(reading)) await this.replaceEdited(reading);
    if (!this.seeds.canDealNext(reading)) {
      await this.seeds.renew(reading);
      throw new Conflict();
    }
    const { rules, gameId, currency } = await this.pinnedBy({
      id,
      operatorId,
      tableId,
      tableVersion,
    });
    const format = formatFor(rules);
    if (!format)
      throw new Unplayable(
        'unavailable',
        `The game ${gameId} needs a later release than this server's.`,
      );
    const next = this.seeds.commit(operatorId);
    return {
      operatorId,
      playerId,
      tableId,
      version,
      nextRoundId: next.nextRoundId,
      nextServerSeedHash: next.nextServerSeedHash,
      nextEncryptedSeed: next.nextEncryptedSeed,
      format: format.number,
      roundId: id,
      tableVersion,
      gameId,
      currency,
      walletId: reading.walletInUse,
      status: 'betting',
      startedAt,
      deadline: null,
      renewed: false,
      staked: 0,
      serverSeedHash: reading.nextServerSeedHash,
      encryptedSeed: reading.nextEncryptedSeed,
      players: [],
      events: '',
    };
  }

  /** No round rests on an edited commitment, so a new one is drawn, on the record, and the bet is read again. */
  private async replaceEdited(instance: InstanceState): Promise<never> {
    const { operatorId, tableId, nextServerSeedHash } = instance;
    await this.database.transactionAbout(operatorId, async (tx) => {
      const cleared = await this.seeds.clear(tx, instance);
      await this.changes.record(
        tx,
        { operatorId, keyId: null },
        {
          subject: 'table',
          subjectId: tableId,
          action: 'seed_replaced',
          reason: 'The commitment to a round was edited in the database.',
          before: { nextServerSeedHash },
          after: { nextServerSeedHash: cleared.nextServerSeedHash },
        },
      );
    });
    this.logger.error({ operatorId, tableId }, 'a commitment was edited, and has been replaced');
    throw new Conflict();
  }

  private async pinnedBy(round: Parameters<TableVersionsService['getConfig']>[0] & { id: string }) {
    try {
      return await this.versions.getConfig(round);
    } catch (error) {
      if (!(error instanceof UnreadableValue)) throw error;
      throw this.report(
        round,
        new EditedRound('unavailable', `Round ${round.id} cannot be dealt: ${error.message}.`),
      );
    }
  }

  private async limitsOf(
    sender: SessionCaller,
    limited: NonNullable<Reading['limited']>,
    now: Time,
  ) {
    const limits = limitsAt(limited.limits, now);
    const present = usagesAt({ ...limited, limits }, sender.currency, now);
    if (present) return { limits, ...present };
    await this.players.recount(sender.operatorId, sender.playerId);
    throw new Conflict();
  }

  /** Once a minute, since a lapsed deadline is tried every two seconds. */
  private report(
    { operatorId, id: roundId }: { operatorId: string; id: string },
    refusal: Unplayable,
  ): Unplayable {
    if (!this.reported.has(roundId)) {
      this.logger.error({ operatorId, roundId }, refusal.message);
      this.reported.set(roundId, true);
    }
    return refusal;
  }
}
