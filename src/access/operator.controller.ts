import { Body, Controller, Get, Patch } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Caller, type KeyCaller } from './caller';
import { ANY_KEY, Operation, OPERATOR } from './operation';
import { OperatorChange, OperatorStatus } from './operator.dto';
import { OperatorsService } from './operators.service';

@ApiTags('Protection')
@Controller('operator')
export class OperatorController {
  constructor(private readonly operators: OperatorsService) {}

  @Operation({
    id: 'getOperator',
    summary: 'Read whether the operator’s play is open',
    callers: ANY_KEY,
    returns: OperatorStatus,
  })
  @Get()
  get(@Caller() caller: KeyCaller) {
    return this.operators.get(caller.operatorId);
  }

  @Operation({
    id: 'changeOperator',
    summary: 'Close or reopen all of the operator’s play',
    description: 'Rounds under way can still be finished.',
    callers: OPERATOR,
    returns: OperatorStatus,
  })
  @Patch()
  change(@Caller() caller: KeyCaller, @Body() change: OperatorChange) {
    return this.operators.change(caller, change);
  }
}
