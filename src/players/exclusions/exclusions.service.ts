import { Injectable } from '@nestjs/common';
import { v7 as uuidv7 } from 'uuid';
import { found, invalidField, parseTime, type Time } from '../../infra/common';
import { aboutPlayer, Database, queued, type Transaction } from '../../infra/db';
import type { Page, PageQuery } from '../../infra/http';
import { type Author, type ChangeDetails, ChangesService } from '../../operators';
import { checkPlayerId } from '../../wallet';
import type { Player } from '../player.entity';
import { enrolPlayer, lockPlayer, savePlayer } from '../players.repository';
import type { ExclusionView, NewExclusion } from './exclusion.dto';
import { Exclusion } from './exclusion.entity';
import {
  findDuplicateExclusion,
  listExclusions,
  summarizeExclusions,
} from './exclusions.repository';
import { lifted, viewOfExclusion } from './lifting';

/** A repeated request has no `change`. */
interface Result {
  exclusion: Exclusion;
  change?: Pick<ChangeDetails, 'action' | 'reason' | 'before'>;
}

/** A player may have several exclusions, so that a new exclusion never shortens an older one. */
@Injectable()
export class ExclusionsService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangesService,
  ) {}

  async list(operatorId: string, playerId: string, query: PageQuery): Promise<Page<ExclusionView>> {
    await checkPlayerId(this.database, operatorId, playerId);
    return listExclusions(this.database, { operatorId, playerId }, query);
  }

  /** A repeated request returns the first exclusion, so it is safe to send again. */
  create(author: Author, playerId: string, { kind, reason, until: end }: NewExclusion) {
    const { operatorId } = author;
    // A time-out cannot be lifted, so without an end it would last forever.
    if (kind === 'time_out' && !end) throw invalidField('until', 'is required for a time_out');
    return this.change(author, playerId, async (tx, now, { timeZone }) => {
      const until = end ? parseTime(end, timeZone) : null;
      if (until && until <= now) throw invalidField('until', 'must be in the future');
      const asked = { operatorId, playerId, kind, reason, until };
      const exclusion = { ...asked, id: uuidv7(), createdAt: now, liftedAt: null };
      const first = await findDuplicateExclusion(tx, exclusion);
      if (first) return { exclusion: first };
      await tx.repository(Exclusion).insert(exclusion);
      return { exclusion, change: { action: 'excluded', reason } };
    });
  }

  lift(author: Author, playerId: string, id: string, reason: string): Promise<ExclusionView> {
    return this.change(author, playerId, async (tx, now) => {
      const rows = tx.repository(Exclusion);
      const where = { operatorId: author.operatorId, playerId, id };
      const stored = found(await rows.findOneBy(where), `exclusion ${id} of this player`);
      const exclusion = lifted(stored, now);
      if (!exclusion) return { exclusion: stored };
      await rows.update(where, { until: exclusion.until, liftedAt: exclusion.liftedAt });
      const before = viewOfExclusion(stored, now);
      return { exclusion, change: { action: 'exclusion_lifted', reason, before } };
    });
  }

  /** Runs `work` under the player's lock. It then saves the player's row, so that a stake under way is checked again. */
  private change(
    author: Author,
    playerId: string,
    work: (tx: Transaction, now: Time, player: Player) => Promise<Result>,
  ) {
    const whose = { operatorId: author.operatorId, playerId };
    return this.database.transaction(queued(aboutPlayer(whose)), async (tx) => {
      await enrolPlayer(tx, whose.operatorId, playerId);
      const player = await lockPlayer(tx, whose.operatorId, playerId);
      const now = await tx.now();
      const { exclusion, change } = await work(tx, now, player);
      const after = viewOfExclusion(exclusion, now);
      await savePlayer(tx, { ...player, ...(await summarizeExclusions(tx, whose)) });
      const subject = { subject: 'player', subjectId: playerId } as const;
      if (change) await this.changes.record(tx, author, { ...subject, ...change, after });
      return after;
    });
  }
}
