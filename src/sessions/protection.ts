import { Injectable } from '@nestjs/common';
import type { Author } from '../access/caller';
import { recordChange } from '../access/changes';
import { aboutPlayer, Database, type Transaction } from '../platform/database/database';
import { Lookup } from '../platform/database/lookup';
import { sql, verbatim } from '../platform/database/sql';
import { checkTimeZone } from '../platform/database/time-zones';
import { found, invalidField, Refusal } from '../platform/refusal';
import type { Time } from '../platform/time';
import { IS_STAKE } from '../wallet/ledger-entry.entity';
import { type Limited, periodAt, periodsHeldOnMove } from './limit-periods';
import { type Limit, Player } from './player.entity';
import { enrolPlayer, isBlocked } from './players';
import type { LimitUse, PlayerView, ProtectionChange } from './protection.dto';

type Protected = Limited & Pick<Player, 'blocked' | 'blockedUntil'>;
type Named = Pick<Player, 'operatorId' | 'id'>;

const UNPROTECTED: Protected = {
  blocked: false,
  blockedUntil: null,
  limits: [],
  timeZone: 'UTC',
  heldPeriods: [],
};

/**
 * Counted from the ledger, so it is the same for either wallet. Void rounds do not count. A payout
 * counts in the period of its stake, and in proportion if its round had stakes in two.
 */
function useOf(player: Limited & Named, limits: Limit[], now: Time) {
  const dated = limits.map((limit) => ({ ...limit, ...periodAt(player, limit.period, now) }));
  return sql<LimitUse>`
    SELECT l.kind, l.period, l.currency, l.amount, l.to AS resets_at,
      (SELECT least(coalesce(sum(staked - coalesce(div(paid * staked, all_staked), 0)), 0), ${Number.MAX_SAFE_INTEGER})::bigint
       FROM (SELECT -sum(amount) FILTER (WHERE ${verbatim(IS_STAKE)}) AS staked,
                    sum(amount) FILTER (WHERE kind = 'payout' AND l.kind = 'loss') AS paid,
                    nullif(-sum(in_play) FILTER (WHERE kind = 'payout'), 0) AS all_staked
             FROM ledger_entries
             WHERE (operator_id, player_id, currency) = (${player.operatorId}, ${player.id}, l.currency) AND at >= l.from
             GROUP BY round_id HAVING NOT bool_or(kind = 'refund')) round) AS used
    FROM json_to_recordset(${JSON.stringify(dated)})
         AS l (kind text, period text, currency text, amount bigint, "from" timestamptz, "to" timestamptz)`;
}

@Injectable()
export class Protection {
  private readonly players: Lookup<{ operatorId: string; id: string }, Player>;

  constructor(private readonly database: Database) {
    this.players = new Lookup(
      database,
      { operatorId: 'text', id: 'text' },
      sql`SELECT * FROM players WHERE (operator_id, id) = (asked.operator_id, asked.id)`,
    );
  }

  async player(operatorId: string, id: string): Promise<Player> {
    return found(await this.players.find(operatorId, { operatorId, id }), 'such player');
  }

  /** A stake counts as lost until its round ends, so that no result can take a player past a limit. */
  async limitRefusing(
    player: Player,
    currency: string,
    stake: number,
    now: Time,
  ): Promise<Refusal | null> {
    const limits = player.limits.filter((limit) => limit.currency === currency);
    if (limits.length === 0) return null;
    const uses = await this.database.rows(useOf(player, limits, now));
    const passed = uses.find(({ used, amount }) => used + stake > amount);
    if (!passed) return null;
    const { kind, period, amount, used, resetsAt } = passed;
    return new Refusal(
      'limit_exceeded',
      `The ${kind} limit of ${amount} a ${period} leaves ${Math.max(0, amount - used)} until ${resetsAt}.`,
    );
  }

  get(operatorId: string, id: string): Promise<PlayerView> {
    return this.database.snapshot(async (tx) => {
      const player = await tx.entities.findOneBy(Player, { operatorId, id });
      return viewOf(tx, operatorId, id, player ?? UNPROTECTED);
    });
  }

  change(author: Author, id: string, change: ProtectionChange): Promise<PlayerView> {
    const { operatorId } = author;
    return this.database.transactionAbout(aboutPlayer({ operatorId, playerId: id }), async (tx) => {
      if (change.timeZone) await checkTimeZone(tx, change.timeZone);
      await tx.rows(enrolPlayer(operatorId, id));
      const where = { operatorId, id };
      const lock = { mode: 'for_no_key_update' } as const;
      const before = await tx.entities.findOneOrFail(Player, { where, lock });
      const after = changed(before, change, await tx.now());
      await tx.entities.update(Player, where, { ...after, version: before.version + 1 });
      await recordChange(tx, author, {
        subject: 'player',
        subjectId: id,
        action: 'changed',
        reason: change.reason,
        before: shown(before),
        after: shown(after),
      });
      return viewOf(tx, operatorId, id, after);
    });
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

async function viewOf(
  tx: Transaction,
  operatorId: string,
  id: string,
  player: Protected,
): Promise<PlayerView> {
  const now = await tx.now();
  const blocked = isBlocked(player, now);
  return {
    playerId: id,
    blocked,
    blockedUntil: blocked ? player.blockedUntil : null,
    limits: await tx.rows(useOf({ ...player, operatorId, id }, player.limits, now)),
    timeZone: player.timeZone,
  };
}
