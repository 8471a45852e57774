import { Injectable } from '@nestjs/common';
import type { Author } from '../../access/caller';
import { Refusal } from '../../platform/refusal';
import { RoundReader } from '../stored/round-reader';
import { Commands } from './commands';
import { Drafts } from './drafts';

@Injectable()
export class Voiding {
  constructor(
    private readonly commands: Commands,
    private readonly reader: RoundReader,
    private readonly drafts: Drafts,
  ) {}

  async void(
    author: Author,
    roundId: string,
    reason: string,
    { holdsCredits = false } = {},
  ): Promise<void> {
    const load = () => this.reader.load(author.operatorId, roundId);
    await this.commands.run((await load()).round, async () => {
      const loaded = await load();
      const { round } = loaded;
      if (round.status === 'void') return loaded;
      if (round.endedAt) throw new Refusal('round_over', 'A settled round cannot be voided.');
      const draft = this.drafts.unchecked(loaded);
      draft.game.void();
      const after = { ...draft.result(), voidReason: reason, voidKeyId: author.keyId };
      return { ...loaded, after, holdsCredits, wasEdited: !this.drafts.isIntact(loaded) };
    });
  }
}
