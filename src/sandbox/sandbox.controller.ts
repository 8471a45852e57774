import { Body, Controller, Get, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Caller, Operation, SESSION, type SessionCaller } from '../operators';
import { NextShoesService } from './next-shoes.service';
import { NextShoe, ScenarioList, ShoeChoice } from './sandbox.dto';

const ONLY_IN_SANDBOX = 'Only `ventuno sandbox` has this route. Any other server answers 404.';

@ApiTags('Sandbox')
@Controller('sandbox')
export class SandboxController {
  constructor(private readonly shoes: NextShoesService) {}

  @Operation({
    id: 'listScenarios',
    summary: 'List the scenarios, and whether the session’s table can give each',
    description: ONLY_IN_SANDBOX,
    access: SESSION,
    returns: ScenarioList,
    refusals: ['not_found'],
  })
  @Get('scenarios')
  list(@Caller() caller: SessionCaller) {
    return this.shoes.listScenarios(caller);
  }

  @Operation({
    id: 'setNextShoe',
    summary: 'Choose the first cards of the next deal at the session’s table',
    description: `Send \`cards\` or \`scenario\`. A later choice replaces an earlier one. The round gets the event \`shoe_stacked\`, and never verifies as fair. ${ONLY_IN_SANDBOX}`,
    access: SESSION,
    returns: NextShoe,
    refusals: ['not_found'],
  })
  @Post('next-shoe')
  choose(@Caller() caller: SessionCaller, @Body() choice: ShoeChoice) {
    return this.shoes.choose(caller, choice);
  }
}
