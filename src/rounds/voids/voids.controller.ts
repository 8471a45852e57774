import { Body, Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Caller, type KeyCaller, Operation, Reasoned } from '../../operators';
import { RoundAudit } from '../record.dto';
import { RecordsService } from '../records.service';
import { RoundId } from '../rounds.controller';
import { VoidsService } from './voids.service';

@ApiTags('Audit')
@Controller('rounds')
export class VoidsController {
  constructor(
    private readonly voids: VoidsService,
    private readonly records: RecordsService,
  ) {}

  @Operation({
    id: 'voidRound',
    summary: 'Void an open round',
    description: 'Refunds every stake and reveals the seed. A repeat changes nothing.',
    access: { scope: 'rounds' },
    returns: RoundAudit,
    refusals: ['not_found', 'round_over'],
  })
  @Post(':roundId/void')
  async void(
    @Caller() caller: KeyCaller,
    @RoundId() roundId: string,
    @Body() { reason }: Reasoned,
  ) {
    await this.voids.void({ ...caller, roundId, reason });
    return this.records.get(caller.operatorId, roundId);
  }

  @Operation({
    id: 'finishRound',
    summary: 'Finish an abandoned round',
    description:
      'Each open turn times out now, and the round settles. The round must have been idle for ten minutes. A repeat changes nothing.',
    access: { scope: 'rounds' },
    returns: RoundAudit,
    refusals: ['not_found', 'round_over', 'not_idle'],
  })
  @Post(':roundId/finish')
  async finish(
    @Caller() caller: KeyCaller,
    @RoundId() roundId: string,
    @Body() { reason }: Reasoned,
  ) {
    await this.voids.finish({ ...caller, roundId, reason });
    return this.records.get(caller.operatorId, roundId);
  }
}
