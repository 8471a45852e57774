import { Injectable } from '@nestjs/common';
import { timeoutAction } from '../../engine/turn';
import { Background } from '../../platform/background';
import { Database } from '../../platform/database/database';
import { sql } from '../../platform/database/sql';
import type { Time } from '../../platform/time';
import type { Place } from '../stored/commitment.entity';
import { RoundReader } from '../stored/round-reader';
import { Commands } from './commands';
import { deadlineOf } from './draft';
import { Drafts } from './drafts';
import type { Decision } from './move';

type Lapsed = Place & { id: string; resumedAt: Time };

const CLAIM_SIZE = 100;
const MAX_UNDER_WAY = 200;

/** Any server beats twice a second. A longer silence means that none could serve. */
const BEAT = sql`
  UPDATE heartbeat
  SET resumed_at = CASE WHEN beat_at < now() - interval '1.5 seconds' THEN now() ELSE resumed_at END,
      beat_at = now()
  WHERE id = 1 AND beat_at < now() - interval '400 milliseconds'`;

/** A claim only spares other servers the same work, and runs out if this one dies. */
const CLAIM = sql<Lapsed>`
  UPDATE rounds SET claimed_until = now() + interval '2 seconds'
  WHERE id = ANY(ARRAY(
    SELECT id FROM rounds WHERE deadline <= now() AND (claimed_until IS NULL OR claimed_until < now())
    ORDER BY deadline LIMIT ${CLAIM_SIZE} FOR NO KEY UPDATE SKIP LOCKED))
  RETURNING id, operator_id, table_id, holder, (SELECT resumed_at FROM heartbeat WHERE id = 1)`;

/** Closes betting and plays for absent players. Deadlines are rows, so any server will do. */
@Injectable()
export class Deadlines {
  private underWay = 0;

  constructor(
    private readonly database: Database,
    private readonly commands: Commands,
    private readonly reader: RoundReader,
    private readonly drafts: Drafts,
    private readonly background: Background,
  ) {
    background.every(100, 'working deadlines', () => this.workLapsed());
  }

  /** It does not wait for the commands: a slow one would hold up the rest, and pass for an outage. */
  private async workLapsed(): Promise<boolean> {
    if (this.underWay >= MAX_UNDER_WAY) {
      await this.database.atOnce(BEAT);
      return false;
    }
    const lapsed = await this.database.atOnce(BEAT, CLAIM);
    for (const round of lapsed) {
      this.underWay += 1;
      const timeout = this.commands
        .run(round, () => this.decide(round))
        .finally(() => (this.underWay -= 1));
      void this.background.detach(`the timeout of round ${round.id}`, timeout);
    }
    return lapsed.length === CLAIM_SIZE;
  }

  private async decide({ operatorId, id, resumedAt }: Lapsed): Promise<Decision> {
    const loaded = await this.reader.load(operatorId, id);
    const { round, now } = loaded;
    if (round.deadline === null || round.deadline > now) return loaded;
    if (round.deadline <= resumedAt && !round.renewed) {
      const deadline = deadlineOf(round.status, loaded);
      return {
        ...loaded,
        after: { ...round, version: round.version + 1, deadline, renewed: true },
      };
    }
    const draft = this.drafts.resume(loaded);
    if (draft.game.turn) draft.game.act(timeoutAction(draft.game.turn), 'timeout');
    else draft.game.deal();
    return { ...loaded, after: draft.result() };
  }
}
