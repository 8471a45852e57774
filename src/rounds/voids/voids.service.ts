import { Injectable } from '@nestjs/common';
import { Refusal, UnreadableValue } from '../../infra/common';
import { Database } from '../../infra/db';
import { EditedRound } from '../decide/play-state';
import { checkNotSettled } from '../decide/void';
import { findOpenInstances } from '../instances.repository';
import { CommandsService } from '../play/commands.service';
import { findFinish, getRoundStatus } from '../rounds.repository';
import type { InstanceKey } from '../stored/table-instance.entity';
import { EditedRoundsService, type Void } from './edited-rounds.service';
import { agreesWithLedger } from './stakes.repository';

@Injectable()
export class VoidsService {
  constructor(
    private readonly database: Database,
    private readonly commands: CommandsService,
    private readonly edited: EditedRoundsService,
  ) {}

  async void(order: Void): Promise<void> {
    const { operatorId, roundId } = order;
    // The status is read first, so that a round which opens or ends in between is not missed.
    let status = await getRoundStatus(this.database, operatorId, roundId);
    const [instance] = await findOpenInstances(this.database, operatorId, roundId);
    if (instance) await this.voidAt(instance, order);
    if (status !== 'void' && status !== 'settled')
      status = await getRoundStatus(this.database, operatorId, roundId);
    checkNotSettled({ id: roundId, status });
  }

  /** A repeat changes nothing. */
  async finish({ operatorId, roundId, keyId, reason }: Void): Promise<void> {
    const [instance] = await findOpenInstances(this.database, operatorId, roundId);
    if (instance) await this.commands.run({ type: 'finish', instance, roundId, keyId, reason });
    const status = await getRoundStatus(this.database, operatorId, roundId);
    if (!(await findFinish(this.database, operatorId, roundId))) {
      throw new Refusal('round_over', `The round is ${status}.`, { roundId });
    }
  }

  async voidAt(instance: InstanceKey, order: Void): Promise<void> {
    const { roundId, keyId, reason, holdsCredits } = order;
    try {
      if (await agreesWithLedger(this.database, instance, roundId)) {
        await this.commands.run({ type: 'void', instance, roundId, keyId, reason, holdsCredits });
        return;
      }
    } catch (error) {
      if (!(error instanceof EditedRound || error instanceof UnreadableValue)) throw error;
    }
    if (await this.edited.refund(instance, order))
      this.commands.ended.next({ operatorId: order.operatorId, status: 'void' });
  }
}
