import { Injectable } from '@nestjs/common';
import type { Time } from '../../infra/common';
import { Database } from '../../infra/db';
import { Scheduler } from '../../infra/jobs';
import { OutboxDispatcher } from '../../wallet';
import { Unplayable } from '../decide/play-state';
import type { InstanceKey } from '../stored/table-instance.entity';
import { CommandsService } from './commands.service';
import { BATCH, findCutShort, type OpenAt, pollDeadlines } from './deadlines.repository';

const MAX_UNDER_WAY = 200;

/** Closes betting and plays for absent players. Deadlines are rows, so any server will do. */
@Injectable()
export class DeadlinesService {
  private underWay = 0;
  /** The end of the last outage. */
  private resumedAt: Time | undefined;
  /** The end of the last outage whose renewals this server has finished. */
  private renewedAfter: Time | undefined;

  constructor(
    private readonly database: Database,
    private readonly commands: CommandsService,
    private readonly dispatcher: OutboxDispatcher,
    private readonly scheduler: Scheduler,
  ) {
    scheduler.everyUnlessHalted(100, 'working deadlines', () => this.workLapsed());
    scheduler.everyUnlessHalted(100, 'renewing deadlines', () => this.renewCutShort());
  }

  /** It does not wait for the commands: a slow one would hold up the rest, and pass for an outage. */
  private async workLapsed(): Promise<boolean> {
    const { resumedAt, woken } = await pollDeadlines(
      this.database,
      this.underWay < MAX_UNDER_WAY ? BATCH : 0,
    );
    this.resumedAt = resumedAt;
    for (const round of woken) if (round.hasLapsed) void this.work(round, resumedAt);
    return woken.length === BATCH;
  }

  /** It renews at once, so that players see the true time left. Distant deadlines are renewed as they lapse. */
  private async renewCutShort(): Promise<void> {
    const { resumedAt } = this;
    if (!resumedAt || resumedAt === this.renewedAfter) return;
    await this.dispatcher.bringForward();
    for (
      let after: InstanceKey | undefined = { operatorId: '', playerId: '', tableId: '' };
      after;
    ) {
      const rounds: OpenAt[] = await findCutShort(this.database, resumedAt, after);
      await Promise.all(rounds.map((round) => this.work(round, resumedAt)));
      after = rounds[BATCH - 1];
    }
    this.renewedAfter = resumedAt;
  }

  private work(instance: OpenAt, resumedAt: Time): Promise<unknown> {
    const { roundId } = instance;
    this.underWay += 1;
    const command = this.commands
      .run({ type: 'timeout', instance, roundId, resumedAt })
      .catch((error: unknown) => {
        // It has been reported already.
        if (!(error instanceof Unplayable)) throw error;
      })
      .finally(() => (this.underWay -= 1));
    return this.scheduler.detach(`the timeout of round ${roundId}`, command);
  }
}
