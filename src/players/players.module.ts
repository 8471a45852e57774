import { Module } from '@nestjs/common';
import { WalletModule } from '../wallet';
import { ExclusionsController } from './exclusions/exclusions.controller';
import { ExclusionsService } from './exclusions/exclusions.service';
import { PlayersController } from './players.controller';
import { PlayersService } from './players.service';

const EXPORTED = [PlayersService];

@Module({
  imports: [WalletModule],
  controllers: [PlayersController, ExclusionsController],
  providers: [...EXPORTED, ExclusionsService],
  exports: EXPORTED,
})
export class PlayersModule {}
