import { Module } from '@nestjs/common';
import { WalletModule } from '../wallet';
import { ExclusionsController } from './exclusions/exclusions.controller';
import { ExclusionsRepository } from './exclusions/exclusions.repository';
import { ExclusionsService } from './exclusions/exclusions.service';
import { LimitUsageRepository } from './limit-usage.repository';
import { PlayersController } from './players.controller';
import { PlayersRepository } from './players.repository';
import { PlayersService } from './players.service';

const EXPORTED = [ExclusionsRepository, PlayersService, PlayersRepository, LimitUsageRepository];

@Module({
  imports: [WalletModule],
  controllers: [PlayersController, ExclusionsController],
  providers: [...EXPORTED, ExclusionsService],
  exports: EXPORTED,
})
export class PlayersModule {}
