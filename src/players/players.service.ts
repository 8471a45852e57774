import { Injectable } from '@nestjs/common';
import type { Author } from '../access/caller';
import { ChangesService } from '../access/changes.service';
import { aboutPlayer, Database, type Transaction } from '../platform/database/database';
import { checkTimeZone } from '../platform/database/time-zones';
import { invalidField } from '../platform/refusal';
import type { Time } from '../platform/time';
import { WalletsRepository } from '../wallet/wallets.repository';
import { type Limited, periodsHeldOnMove } from './limit-periods';
import type { PlayerView, ProtectionChange } from './player.dto';
import type { Player } from './player.entity';
import { PlayersRepository } from './players.repository';
import { isBlocked, isTallyFor, usedOf } from './protection';
import { blankTallies, type Tallied, talliesAt } from './tallies';
import { TalliesRepository } from './tallies.repository';
import type { Tally } from './tally.entity';

type Protected = Limited & Pick<Player, 'blocked' | 'blockedUntil'>;

type Named = Pick<Player, 'operatorId' | 'id'>;

const UNPROTECTED: Protected = {
  blocked: false,
  blockedUntil: null,
  limits: [],
  timeZone: 'UTC',
  heldPeriods: [],
};

@Injectable()
export class PlayersService {
  constructor(
    private readonly database: Database,
    private readonly players: PlayersRepository,
    private readonly tallies: TalliesRepository,
    private readonly wallets: WalletsRepository,
    private readonly changes: ChangesService,
  ) {}

  get(operatorId: string, id: string): Promise<PlayerView> {
    return this.database.snapshot(async (tx) => {
      const player = (await this.players.find(tx, operatorId, id)) ?? UNPROTECTED;
      const now = await tx.now();
      return viewOf(id, player, await this.count(tx, { ...player, operatorId, id }, now), now);
    });
  }

  change(author: Author, playerId: string, change: ProtectionChange): Promise<PlayerView> {
    const { operatorId } = author;
    return this.database.transactionAbout(aboutPlayer({ operatorId, playerId }), async (tx) => {
      if (change.timeZone) await checkTimeZone(tx, change.timeZone);
      await this.players.enrol(tx, operatorId, playerId);
      const before = await this.players.lock(tx, operatorId, playerId);
      const now = await tx.now();
      const after = { ...before, ...changed(before, change, now) };
      await this.players.save(tx, after);
      const movesTallies = change.limits !== undefined || change.timeZone !== undefined;
      const tallies = await (movesTallies
        ? this.tallyAnew(tx, after, now)
        : this.count(tx, after, now));
      await this.changes.record(tx, author, {
        subject: 'player',
        subjectId: playerId,
        action: 'changed',
        reason: change.reason,
        before: shown(before),
        after: shown(after),
      });
      return viewOf(playerId, after, tallies, now);
    });
  }

  /** The present ones, without storing any. */
  async talliesOf(
    operatorId: string,
    id: string,
    player: Tallied,
    currency: string,
    now: Time,
  ): Promise<Tally[]> {
    return (
      talliesAt(player, currency, now)?.tallies ??
      this.tallies.count(this.database, operatorId, id, blankTallies(player, now, currency))
    );
  }

  /** For a stake that finds a tally missing. */
  async recount(operatorId: string, playerId: string): Promise<void> {
    await this.database.transactionAbout(aboutPlayer({ operatorId, playerId }), async (tx) => {
      const player = await this.players.lock(tx, operatorId, playerId);
      await this.players.save(tx, player);
      await this.tallyAnew(tx, player, await tx.now());
    });
  }

  private count(tx: Transaction, player: Limited & Named, now: Time): Promise<Tally[]> {
    return this.tallies.count(tx, player.operatorId, player.id, blankTallies(player, now));
  }

  private async tallyAnew(tx: Transaction, player: Player, now: Time): Promise<Tally[]> {
    await this.wallets.lockAllOf(tx, player.operatorId, player.id);
    const tallies = await this.count(tx, player, now);
    await this.tallies.replace(tx, player.operatorId, player.id, tallies);
    return tallies;
  }
}

function changed(before: Protected, change: ProtectionChange, now: Time): Protected {
  const {
    blocked,
    blockedUntil = null,
    limits = before.limits,
    timeZone = before.timeZone,
  } = change;
  if (blockedUntil && !blocked) throw invalidField('blockedUntil', 'needs blocked to be true');
  if (blockedUntil && blockedUntil <= now)
    throw invalidField('blockedUntil', 'must be in the future');
  if (new Set(limits.map((l) => `${l.kind} ${l.period} ${l.currency}`)).size < limits.length) {
    throw invalidField('limits', 'must not repeat a kind, period and currency');
  }
  return {
    ...shown(before),
    ...(blocked !== undefined && { blocked, blockedUntil }),
    limits,
    timeZone,
    heldPeriods: periodsHeldOnMove(before, timeZone, now),
  };
}

/** What the operator set, for the record of changes. */
const shown = ({ blocked, blockedUntil, limits, timeZone }: Protected) => ({
  blocked,
  blockedUntil,
  limits,
  timeZone,
});

function viewOf(playerId: string, player: Protected, tallies: Tally[], now: Time): PlayerView {
  const blocked = isBlocked(player, now);
  return {
    playerId,
    blocked,
    blockedUntil: blocked ? player.blockedUntil : null,
    limits: player.limits.map((limit) => {
      const { kind, period, currency, amount } = limit;
      const tally = tallies.find(isTallyFor(limit)) as Tally;
      return {
        kind,
        period,
        currency,
        amount,
        resetsAt: tally.resetsAt,
        used: usedOf(limit, tally),
      };
    }),
    timeZone: player.timeZone,
  };
}
