import { Module } from '@nestjs/common';
import { WalletModule } from '../wallet';
import { ExclusionsController } from './exclusions/exclusions.controller';
import { ExclusionsRepository } from './exclusions/exclusions.repository';
import { ExclusionsService } from './exclusions/exclusions.service';
import { LimitUsageRepository } from './limit-usage.repository';
import { PlayersController } from './players.controller';
import { PlayersRepository } from './players.repository';
import { PlayersService } from './players.service';

@Module({
  imports: [WalletModule],
  controllers: [PlayersController, ExclusionsController],
  providers: [
    ExclusionsService,
    ExclusionsRepository,
    PlayersService,
    PlayersRepository,
    LimitUsageRepository,
  ],
  exports: [ExclusionsRepository, PlayersService, PlayersRepository, LimitUsageRepository],
})
export class PlayersModule {}
