import { Module } from '@nestjs/common';
import { WalletModule } from '../wallet/wallet.module';
import { PlayersController } from './players.controller';
import { PlayersRepository } from './players.repository';
import { PlayersService } from './players.service';
import { TalliesRepository } from './tallies.repository';

@Module({
  imports: [WalletModule],
  controllers: [PlayersController],
  providers: [PlayersService, PlayersRepository, TalliesRepository],
  exports: [PlayersService, PlayersRepository, TalliesRepository],
})
export class PlayersModule {}
