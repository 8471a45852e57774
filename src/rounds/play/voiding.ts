import { Injectable } from '@nestjs/common';
import type { Author } from '../../access/caller';
import { takingsOf } from '../../engine/takings';
import { Database, only } from '../../platform/database/database';
import { Conflict, UnreadableValue } from '../../platform/database/faults';
import { sql } from '../../platform/database/sql';
import { RoundReader } from '../stored/round-reader';
import type { StoredRound } from '../stored/stored-round';
import { Commands } from './commands';
import { Drafts, EditedRound } from './drafts';
import { EditedRounds, needsVoiding, type Void } from './edited-rounds';
import type { Decision } from './move';

@Injectable()
export class Voiding {
  constructor(
    private readonly database: Database,
    private readonly commands: Commands,
    private readonly reader: RoundReader,
    private readonly drafts: Drafts,
    private readonly edited: EditedRounds,
  ) {}

  async void(
    author: Author,
    roundId: string,
    reason: string,
    { holdsCredits = false } = {},
  ): Promise<void> {
    const order = { ...author, roundId, reason, holdsCredits };
    try {
      const { round } = await this.reader.load(author.operatorId, roundId);
      await this.commands.run(round, () => this.decide(order));
    } catch (error) {
      if (!(error instanceof EditedRound || error instanceof UnreadableValue)) throw error;
      if (await this.edited.refund(order)) this.commands.ended.void += 1;
    }
  }

  private async decide(order: Void): Promise<Decision> {
    const { operatorId, roundId, keyId, reason, holdsCredits } = order;
    const loaded = await this.reader.load(operatorId, roundId);
    if (!needsVoiding(loaded.round)) return loaded;
    const draft = this.drafts.resume(loaded);
    await this.checkAgainstLedger(loaded.round);
    draft.game.void();
    const after = { ...draft.result(), voidReason: reason, voidKeyId: keyId };
    return { ...loaded, after, holdsCredits };
  }

  /** A round that was wound back whole has a good MAC, and only the ledger shows it. */
  private async checkAgainstLedger({ id, version, events }: StoredRound): Promise<void> {
    const stored = only(
      await this.database.byKey(sql<{ version: number; taken: number | null }>`
        SELECT version, (SELECT sum(in_play)::bigint FROM ledger_entries WHERE round_id = r.id) AS taken
        FROM rounds r WHERE id = ${id}`),
    );
    if (stored.version !== version) throw new Conflict();
    if (stored.taken === takingsOf(events).staked) return;
    throw new EditedRound('unavailable', `Round ${id} differs from the ledger.`);
  }
}
