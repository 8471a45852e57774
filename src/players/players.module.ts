import { Module } from '@nestjs/common';
import { WalletModule } from '../wallet';
import { ExclusionsController } from './exclusions/exclusions.controller';
import { ExclusionsRepository } from './exclusions/exclusions.repository';
import { ExclusionsService } from './exclusions/exclusions.service';
import { TalliesRepository } from './limit-usage.repository';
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
    TalliesRepository,
  ],
  exports: [ExclusionsRepository, PlayersService, PlayersRepository, TalliesRepository],
})
export class PlayersModule {}
