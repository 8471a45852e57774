import { Injectable } from '@nestjs/common';
import { hashOf } from '../../access/credentials';
import { Strangers } from '../../access/strangers';
import { aboutPlayer, Database } from '../../platform/database/database';
import { NOW, sql } from '../../platform/database/sql';
import { found, Refusal } from '../../platform/refusal';
import { Settings } from '../../platform/settings';
import { secondsBetween, type Time } from '../../platform/time';
import type { NewSession } from '../../sessions/new-session.dto';
import type { Player } from '../../sessions/player.entity';
import { isBlocked, nextBetAt } from '../../sessions/players';
import type { Session } from '../../sessions/session.entity';
import { Sessions } from '../../sessions/sessions';
import { TablesService } from '../../tables/tables.service';
import { Wallets } from '../../wallet/wallets';
import { Seeds } from '../seeds';
import { placeOf } from '../stored/commitment.entity';
import { isOpenAt } from '../stored/stored-round';
import type { OpenedSession, SessionView } from './session.dto';

type Row = Session &
  Pick<Player, 'blocked' | 'blockedUntil' | 'lastBetAt'> &
  Pick<SessionView, 'openRoundId' | 'lastBets' | 'nextServerSeedHash' | 'totals' | 'now'>;

const MINE = sql`round_players mine JOIN rounds played ON played.id = mine.round_id
                 WHERE (mine.operator_id, mine.player_id) = (s.operator_id, s.player_id)`;

const TOTALS = sql`
  SELECT json_build_object('rounds', count(*), 'staked', coalesce(sum(mine.staked), 0), 'paid', coalesce(sum(mine.paid), 0))
  FROM ${MINE} AND mine.listed_at >= s.started_at AND mine.session_id = s.id AND played.status = 'settled'`;

const LAST_BETS = sql`
  SELECT coalesce(json_agg(json_build_object('seat', seat, 'amount', amount) ORDER BY seat), '[]')
  FROM (SELECT round_id, seats FROM ${MINE} AND played.table_id = s.table_id
        ORDER BY listed_at DESC, round_id DESC LIMIT 1) last
  JOIN round_events e ON e.round_id = last.round_id AND type = 'bet_placed' AND seat = ANY(seats)`;

/** A session with all that a front-end needs to draw the table or resume. */
@Injectable()
export class SessionViews {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly tables: TablesService,
    private readonly wallets: Wallets,
    private readonly sessions: Sessions,
    private readonly seeds: Seeds,
    private readonly strangers: Strangers,
  ) {}

  async open(operatorId: string, asked: NewSession): Promise<OpenedSession> {
    const { currency, mode } = await this.tables.get(operatorId, asked.tableId);
    const about = aboutPlayer({ operatorId, ...asked });
    const { id, token } = await this.database.transactionAbout(about, async (tx) => {
      await this.seeds.prepare(tx, placeOf({ ...asked, operatorId, mode }));
      return this.sessions.open(tx, operatorId, currency, asked);
    });
    this.strangers.introduce(hashOf(token));
    const launchUrl = `${this.settings.publicUrl}/play#${token}`;
    return { ...(await this.get(operatorId, id)), token, launchUrl };
  }

  async get(operatorId: string, id: string): Promise<SessionView> {
    const [row] = await this.database.rows(sql<Row>`
      SELECT s.*, p.blocked, p.blocked_until, p.last_bet_at, ${NOW} AS now,
             (${TOTALS}) AS totals, (${LAST_BETS}) AS last_bets,
             (SELECT round_id FROM round_players WHERE (round_id, player_id) = (r.id, s.player_id)) AS open_round_id,
             CASE WHEN r.status = 'betting' THEN r.server_seed_hash ELSE c.server_seed_hash END AS next_server_seed_hash
      FROM sessions s
      JOIN players p ON (p.operator_id, p.id) = (s.operator_id, s.player_id)
      JOIN commitments c ON (c.operator_id, c.table_id) = (s.operator_id, s.table_id) AND c.holder IN (s.player_id, '')
      LEFT JOIN rounds r ON ${isOpenAt('c')}
      WHERE (s.operator_id, s.id) = (${operatorId}, ${id})`);
    const session = found(row, `session ${id}`);
    const { playerId, now, totals, startedAt, expiresAt } = session;
    if (![totals.staked, totals.paid].every(Number.isSafeInteger)) {
      throw new Refusal(
        'invalid_request',
        'This session’s totals are out of range: open a new one.',
      );
    }
    const table = await this.tables.get(operatorId, session.tableId);
    const { balance } = await this.wallets.get({ operatorId, playerId, currency: table.currency });
    const endedAt = session.endedAt ?? (expiresAt <= now ? expiresAt : null);
    const blocked = isBlocked(session, now);
    return {
      id,
      playerId,
      table,
      locale: session.locale,
      balance,
      openRoundId: session.openRoundId,
      lastBets: session.lastBets,
      nextServerSeedHash: session.nextServerSeedHash,
      startedAt,
      expiresAt: endedAt ?? expiresAt,
      endedAt,
      now,
      totals,
      netResult: totals.paid - totals.staked,
      secondsPlayed: Math.max(0, Math.floor(secondsBetween(startedAt, endedAt ?? now))),
      realityCheckSeconds: session.realityCheckSeconds,
      realityCheckDueAt: session.realityCheckDueAt,
      blocked,
      nextBetAt: later(
        nextBetAt(session.lastBetAt, table.minRoundSeconds, now),
        blocked ? session.blockedUntil : null,
      ),
    };
  }
}

const later = (a: Time | null, b: Time | null): Time | null => (a && b && b > a ? b : (a ?? b));
