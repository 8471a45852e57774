import { Body, Controller, Get, Patch } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Asking, Caller, type KeyCaller } from '../access/caller';
import { ANY_KEY, Operation, withScope } from '../access/operation';
import { OperatorChange, OperatorStatus } from '../access/operator.dto';
import type { Asker } from '../platform/heavy-reads';
import { OperatorService } from './operator.service';

@ApiTags('Protection')
@Controller('operator')
export class OperatorController {
  constructor(private readonly operator: OperatorService) {}

  @Operation({
    id: 'getOperator',
    summary: 'Read whether the operator’s play is open, and its policy',
    callers: ANY_KEY,
    returns: OperatorStatus,
  })
  @Get()
  get(@Caller() caller: KeyCaller) {
    return this.operator.get(caller.operatorId);
  }

  @Operation({
    id: 'changeOperator',
    summary: 'Close or reopen all of the operator’s play, or set its policy',
    description: 'Rounds under way can still be finished.',
    ...withScope('tables'),
    returns: OperatorStatus,
  })
  @Patch()
  change(@Caller() caller: KeyCaller, @Body() change: OperatorChange, @Asking() asker: Asker) {
    return this.operator.change(caller, change, asker);
  }
}
