import { Injectable } from '@nestjs/common';
import { Logger } from '../../infra/config';
import { Database, queued } from '../../infra/db';
import { byHost, ChangesService } from '../../operators';
import { PlayersService } from '../../players';
import type { Damaged } from '../decide/play-state';
import { SeedsService } from '../seeds.service';
import type { InstanceState } from '../stored/table-instance.entity';

/** Puts right what keeps a table instance from dealing. An edited round is put right only by its void. */
@Injectable()
export class RepairsService {
  constructor(
    private readonly database: Database,
    private readonly seeds: SeedsService,
    private readonly players: PlayersService,
    private readonly changes: ChangesService,
    private readonly logger: Logger,
  ) {}

  async repair({ fault, instance }: Damaged, playerId = ''): Promise<void> {
    if (fault === 'stale_seed') await this.seeds.renew(instance);
    else if (fault === 'edited_commitment') await this.replaceCommitment(instance);
    else if (fault === 'missing_usage') await this.players.recount(instance.operatorId, playerId);
    else throw fault;
  }

  /** No round rests on the edited commitment, so a new one is drawn, and the change is recorded. */
  private async replaceCommitment(instance: InstanceState): Promise<void> {
    const { operatorId, tableId, nextServerSeedHash } = instance;
    await this.database.transaction(queued(operatorId), async (tx) => {
      const cleared = await this.seeds.clear(tx, instance);
      await this.changes.record(tx, byHost(operatorId), {
        subject: 'table',
        subjectId: tableId,
        action: 'seed_replaced',
        reason: 'The commitment to a round was edited in the database.',
        before: { nextServerSeedHash },
        after: { nextServerSeedHash: cleared.nextServerSeedHash },
      });
    });
    this.logger.error({ operatorId, tableId }, 'a commitment was edited, and has been replaced');
  }
}
