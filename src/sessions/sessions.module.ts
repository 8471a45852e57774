import { Module } from '@nestjs/common';
import { SessionTokens } from '../access/caller';
import { PlayersModule } from '../players/players.module';
import { RoundsModule } from '../rounds/rounds.module';
import { TablesModule } from '../tables/tables.module';
import { WalletModule } from '../wallet/wallet.module';
import { SessionsController } from './sessions.controller';
import { SessionsRepository } from './sessions.repository';
import { SessionsService } from './sessions.service';
import { FeedRepository } from './streams/feed.repository';
import { FeedService } from './streams/feed.service';
import { StreamsService } from './streams/streams.service';
import { TokensService } from './tokens.service';

@Module({
  imports: [TablesModule, WalletModule, PlayersModule, RoundsModule],
  controllers: [SessionsController],
  providers: [
    SessionsService,
    SessionsRepository,
    TokensService,
    { provide: SessionTokens, useExisting: TokensService },
    StreamsService,
    FeedService,
    FeedRepository,
  ],
  exports: [SessionsService, SessionTokens, StreamsService],
})
export class SessionsModule {}
