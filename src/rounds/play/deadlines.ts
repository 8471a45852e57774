import { Injectable } from '@nestjs/common';
import { timeoutAction } from '../../engine/turn';
import { Background } from '../../platform/background';
import { Database, only } from '../../platform/database/database';
import { type Sql, sql } from '../../platform/database/sql';
import type { Time } from '../../platform/time';
import { Courier } from '../../wallet/external/courier';
import type { Place } from '../stored/commitment.entity';
import { RoundReader } from '../stored/round-reader';
import { Commands } from './commands';
import { Drafts } from './drafts';
import type { Decision } from './move';
import { renewalOf } from './renewal';

type Claimed = Place & { id: string; resumedAt: Time };

const CLAIM_SIZE = 100;
const MAX_UNDER_WAY = 200;

/**
 * Any server beats twice a second. A longer silence means that none could serve, and a step of the
 * clock in either direction counts as one.
 */
const BEAT = sql`
  UPDATE heartbeat
  SET resumed_at = CASE WHEN abs(extract(epoch FROM now() - beat_at)) > 1.5 THEN now() ELSE resumed_at END,
      beat_at = now()
  WHERE id = 1 AND extract(epoch FROM now() - beat_at) NOT BETWEEN -1.5 AND 0.4`;

const RESUMED_AT = sql`(SELECT resumed_at FROM heartbeat WHERE id = 1)`;

/** A claim only spares other servers the same work, and runs out if this one dies. */
const claim = (which: Sql) => sql<Claimed>`
  UPDATE rounds SET claimed_until = now() + interval '2 seconds'
  WHERE id = ANY(ARRAY(
    SELECT id FROM rounds r WHERE ${which} ORDER BY deadline LIMIT ${CLAIM_SIZE} FOR NO KEY UPDATE SKIP LOCKED))
  RETURNING id, operator_id, table_id, holder, ${RESUMED_AT}`;

const IS_UNCLAIMED = sql`(claimed_until IS NULL OR claimed_until < now())`;

const CLAIM_LAPSED = claim(sql`deadline <= now() AND ${IS_UNCLAIMED}`);

const BEGAN_AT = sql`(
  SELECT r.deadline - interval '1 second' * (terms ->> CASE r.status WHEN 'betting' THEN 'bettingSeconds' ELSE 'turnSeconds' END)::int
  FROM table_versions WHERE (operator_id, table_id, version) = (r.operator_id, r.table_id, r.table_version))`;

/** Renewed at once, so that players see the true time left. Distant ones are renewed as they lapse. */
const CLAIM_CUT = claim(sql`
  deadline > now() AND (${IS_UNCLAIMED} OR claimed_until > now() + interval '3 seconds')
  AND (${BEGAN_AT} > now() + interval '1.5 seconds'
       OR (deadline < now() + interval '5 minutes' AND ${BEGAN_AT} < ${RESUMED_AT}))`);

/** Closes betting and plays for absent players. Deadlines are rows, so any server will do. */
@Injectable()
export class Deadlines {
  private underWay = 0;
  /** The end of the last outage whose renewals this server has seen to. */
  private caughtUpWith: Time | undefined;

  constructor(
    private readonly database: Database,
    private readonly commands: Commands,
    private readonly reader: RoundReader,
    private readonly drafts: Drafts,
    private readonly courier: Courier,
    private readonly background: Background,
  ) {
    background.every(100, 'working deadlines', () => this.workDue());
  }

  private async workDue(): Promise<boolean> {
    const hasRoom = this.underWay < MAX_UNDER_WAY;
    const [, beats, lapsed = []] = (await this.database.byKeyAll<unknown>([
      BEAT,
      sql`SELECT ${RESUMED_AT}`,
      ...(hasRoom ? [CLAIM_LAPSED] : []),
    ])) as [unknown, Pick<Claimed, 'resumedAt'>[], Claimed[]?];
    this.work(lapsed);
    const { resumedAt } = only(beats);
    if (!hasRoom || resumedAt === this.caughtUpWith) return lapsed.length === CLAIM_SIZE;

    const cut = await this.database.byKey(CLAIM_CUT);
    this.work(cut);
    if (cut.length === CLAIM_SIZE) return true;
    await this.courier.bringForward();
    this.caughtUpWith = resumedAt;
    return true;
  }

  /** It does not wait for the commands: a slow one would hold up the rest, and pass for an outage. */
  private work(claimed: Claimed[]): void {
    for (const round of claimed) {
      this.underWay += 1;
      const command = this.commands
        .run(round, () => this.decide(round))
        .finally(() => (this.underWay -= 1));
      void this.background.detach(`the timeout of round ${round.id}`, command);
    }
  }

  private async decide({ operatorId, id, resumedAt }: Claimed): Promise<Decision> {
    const loaded = await this.reader.load(operatorId, id);
    const { round, now } = loaded;
    const renewal = renewalOf(loaded, resumedAt);
    if (renewal) return { ...loaded, after: { ...round, ...renewal, version: round.version + 1 } };
    if (round.deadline === null || round.deadline > now) return loaded;
    const draft = this.drafts.resume(loaded);
    if (draft.game.turn) draft.game.act(timeoutAction(draft.game.turn), 'timeout');
    else draft.game.deal();
    return { ...loaded, after: draft.result() };
  }
}
