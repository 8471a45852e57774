import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/db';
import { Scheduler } from '../../infra/jobs';
import { booksOf, roundLogOf, SealedLogService } from '../../log';
import type { Alarm } from '../../operators';
import { alarmRaised, CollectorService } from '../../webhooks';
import { findAlarms, OPERATORS_WITH_ALARMS } from './status.repository';

/** Tells the webhooks of each alarm that `GET /audit/status` shows. */
@Injectable()
export class AlarmEventsService {
  constructor(
    private readonly database: Database,
    private readonly log: SealedLogService,
    private readonly collector: CollectorService,
    private readonly scheduler: Scheduler,
  ) {
    scheduler.everyUnlessHalted(5000, 'announcing alarms', () => this.announce());
  }

  private async announce(): Promise<void> {
    if (!this.collector.subscribed.has('alarm.raised')) return;
    const rows = await this.database.rows(OPERATORS_WITH_ALARMS);
    // One operator's failure is logged, and does not stop the others.
    for (const operatorId of new Set(rows.map((row) => row.operatorId)))
      await this.scheduler.detach('announcing an alarm', this.announceFor(operatorId));
  }

  private async announceFor(operatorId: string): Promise<void> {
    const events = [];
    for (const alarm of await findAlarms(this.database, operatorId))
      events.push(alarmRaised(alarm, await this.findOccasion(operatorId, alarm)));
    await this.collector.publish(operatorId, events);
  }

  /** Logs can stop twice for the same cause. They grow in between, so their sizes tell the two alarms apart. */
  private async findOccasion(operatorId: string, { kind }: Alarm): Promise<unknown[]> {
    const logs = kind === 'logs_stopped' ? [roundLogOf(operatorId), booksOf(operatorId)] : [];
    const checkpoints = await Promise.all(logs.map((log) => this.log.checkpoint(log)));
    return [operatorId, ...checkpoints.map(({ size }) => size)];
  }
}
