import { Body, Controller, Get, Patch } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Caller, type KeyCaller } from '../access/caller';
import { ANY_KEY, Operation, OPERATOR } from '../access/operation';
import { PlayerId } from '../wallet/wallets.controller';
import { PlayerView, ProtectionChange } from './player.dto';
import { PlayersService } from './players.service';

@ApiTags('Protection')
@Controller('players/:playerId')
export class PlayersController {
  constructor(private readonly players: PlayersService) {}

  @Operation({
    id: 'getPlayer',
    summary: 'Read a player’s block and limits, and how much of each is used',
    callers: ANY_KEY,
    returns: PlayerView,
  })
  @Get()
  get(@Caller() caller: KeyCaller, @PlayerId() playerId: string) {
    return this.players.get(caller.operatorId, playerId);
  }

  @Operation({
    id: 'changePlayer',
    summary: 'Block a player, or set stake and loss limits',
    description: 'It holds from the next stake, at every table. What is left out stays as it is.',
    callers: OPERATOR,
    returns: PlayerView,
  })
  @Patch()
  change(
    @Caller() caller: KeyCaller,
    @PlayerId() playerId: string,
    @Body() change: ProtectionChange,
  ) {
    return this.players.change(caller, playerId, change);
  }
}
