import { Injectable } from '@nestjs/common';
import { invalidField, type Time } from '../infra/common';
import {
  aboutPlayer,
  checkTimeZone,
  Database,
  queued,
  SNAPSHOT,
  type Transaction,
} from '../infra/db';
import { HeavyReads, mapPage, type Page, type RequestContext, shouldWrite } from '../infra/http';
import { type Author, ChangesService, CurrenciesService, OperatorsService } from '../operators';
import { checkPlayerId, lockPlayerWallets } from '../wallet';
import { type Limited, periodsHeldOnMove } from './limit-periods';
import { blankUsages, type PlayerLimits, usagesAt } from './limit-usage';
import type { LimitUsage } from './limit-usage.entity';
import { countUsages, replaceUsages } from './limit-usage.repository';
import { limitsAfter, limitsAt, nameOfLimit } from './loosening';
import type {
  PlayerSearch,
  PlayerSummary,
  PlayerView,
  Protection,
  ProtectionChange,
} from './player.dto';
import { MAX_LIMITS, Player } from './player.entity';
import { enrolPlayer, listPlayers, lockPlayer, savePlayer } from './players.repository';
import { type Excludable, isExcluded, isUsageOf, usedOf } from './protection';

type Protected = Limited & Excludable;

const UNPROTECTED: Protected = {
  excluded: false,
  excludedUntil: null,
  limits: [],
  timeZone: 'UTC',
  heldPeriods: [],
};

@Injectable()
export class PlayersService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangesService,
    private readonly operators: OperatorsService,
    private readonly currencies: CurrenciesService,
    private readonly heavy: HeavyReads,
  ) {}

  get(operatorId: string, id: string): Promise<PlayerView> {
    return this.database.transaction(SNAPSHOT, async (tx) => {
      await checkPlayerId(tx, operatorId, id);
      const now = await tx.now();
      const stored = await tx.repository(Player).findOneBy({ operatorId, id });
      const player = asOf(stored ?? UNPROTECTED, now);
      const usages = await countUsages(tx, operatorId, id, blankUsages(player, now));
      return viewOf(id, player, usages, now);
    });
  }

  async list(ctx: RequestContext, query: PlayerSearch): Promise<Page<PlayerSummary>> {
    const page = await this.heavy.step(ctx, (reader) => listPlayers(reader, ctx.operatorId, query));
    return mapPage(page, ({ now, ...player }) => ({
      ...protectionOf(player.id, player, now),
      limits: limitsAt(player.limits, now),
      lastBetAt: player.lastBetAt,
    }));
  }

  async change(
    author: Author,
    playerId: string,
    change: ProtectionChange,
    ifMatch?: string,
  ): Promise<PlayerView> {
    const { operatorId } = author;
    await this.currencies.checkEach(operatorId, change.limits, 'limits');
    await this.currencies.checkEach(operatorId, change.removeLimits, 'removeLimits');
    return this.database.transaction(queued(aboutPlayer({ operatorId, playerId })), async (tx) => {
      if (change.timeZone) await checkTimeZone(tx, change.timeZone);
      await enrolPlayer(tx, operatorId, playerId);
      const stored = await lockPlayer(tx, operatorId, playerId);
      const now = await tx.now();
      const before = asOf(stored, now);
      const { policy } = await this.operators.get(operatorId, tx);
      const after = {
        ...before,
        ...applyChange(before, change, now, policy?.limitLooseningSeconds),
      };
      const write = { before: settingsOf(before), after: settingsOf(after) };
      if (shouldWrite(ifMatch, write)) {
        await savePlayer(tx, after);
        await this.changes.record(tx, author, {
          subject: 'player',
          subjectId: playerId,
          action: 'changed',
          reason: change.reason,
          ...write,
        });
      }
      const usages = await this.saveRecount(tx, after, now);
      return viewOf(playerId, after, usages, now);
    });
  }

  /** The limits in force and their usage. This stores nothing, so a stake needs a `recount` first unless `isCounted`. */
  async loadUsage(
    operatorId: string,
    id: string,
    stored: PlayerLimits | null,
    currency: string,
    now: Time,
  ) {
    if (!stored) return { limits: [], usages: [], freshUsages: [], isCounted: true };
    const player = { ...stored, limits: limitsAt(stored.limits, now) };
    const kept = usagesAt(player, currency, now);
    const usages =
      kept?.usages ??
      (await countUsages(this.database, operatorId, id, blankUsages(player, now, currency)));
    return { limits: player.limits, usages, freshUsages: kept?.fresh ?? [], isCounted: !!kept };
  }

  /** Counts the usages from the ledger and stores them, for a stake that found one missing. */
  async recount(operatorId: string, playerId: string): Promise<void> {
    await this.database.transaction(queued(aboutPlayer({ operatorId, playerId })), async (tx) => {
      const player = await lockPlayer(tx, operatorId, playerId);
      await savePlayer(tx, player);
      await this.saveRecount(tx, player, await tx.now());
    });
  }

  private async saveRecount(tx: Transaction, player: Player, now: Time): Promise<LimitUsage[]> {
    const { operatorId, id } = player;
    await lockPlayerWallets(tx, operatorId, id);
    const usages = await countUsages(tx, operatorId, id, blankUsages(player, now));
    await replaceUsages(tx, operatorId, id, usages);
    return usages;
  }
}

function applyChange(
  before: Protected,
  change: ProtectionChange,
  now: Time,
  delaySeconds?: number,
) {
  const { timeZone = before.timeZone } = change;
  const names = (change.limits ?? []).map(nameOfLimit);
  if (new Set(names).size < names.length)
    throw invalidField('limits', 'must not repeat a kind, period and currency');
  if (change.removeLimits?.some((key) => names.includes(nameOfLimit(key))))
    throw invalidField('removeLimits', 'must not name a limit that limits sets');
  const limits = limitsAfter(before.limits, change, now, delaySeconds);
  if (limits.length > Math.max(MAX_LIMITS, before.limits.length))
    throw invalidField('limits', `must not take the player past ${MAX_LIMITS} limits`);
  return { limits, timeZone, heldPeriods: periodsHeldOnMove(before, timeZone, now) };
}

/** What the operator set, for the record of changes and the `ETag`. Play does not alter it. */
export const settingsOf = ({ limits, timeZone }: Pick<Player, 'limits' | 'timeZone'>) => ({
  limits: limits.map(({ kind, period, currency, amount, loosens }) => ({
    kind,
    period,
    currency,
    amount,
    ...(loosens && { loosens }),
  })),
  timeZone,
});

/** The player after every loosening that is due by `now`. */
const asOf = <Row extends Protected>(player: Row, now: Time): Row => ({
  ...player,
  limits: limitsAt(player.limits, now),
});

function protectionOf(playerId: string, player: Protected, now: Time): Protection {
  const excluded = isExcluded(player, now);
  const excludedUntil = excluded ? player.excludedUntil : null;
  return { playerId, excluded, excludedUntil, timeZone: player.timeZone };
}

function viewOf(playerId: string, player: Protected, usages: LimitUsage[], now: Time): PlayerView {
  const limits = player.limits.map((limit) => {
    const usage = usages.find(isUsageOf(limit)) as LimitUsage;
    return { ...limit, resetsAt: usage.resetsAt, used: usedOf(limit, usage) };
  });
  return { ...protectionOf(playerId, player, now), limits };
}
