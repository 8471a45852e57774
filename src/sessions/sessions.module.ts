import { Module } from '@nestjs/common';
import { SessionTokens } from '../access/caller';
import { PlayersModule } from '../players/players.module';
import { RoundsModule } from '../rounds/rounds.module';
import { TablesModule } from '../tables/tables.module';
import { WalletModule } from '../wallet/wallet.module';
import { SessionsController } from './sessions.controller';
import { SessionsRepository } from './sessions.repository';
import { SessionsService } from './sessions.service';
import { StandingRepository } from './standing.repository';
import { StandingService } from './standing.service';
import { FeedRepository } from './streams/feed.repository';
import { FeedService } from './streams/feed.service';
import { SessionFeedService } from './streams/session-feed.service';
import { StreamsService } from './streams/streams.service';
import { TokensService } from './tokens.service';

@Module({
  imports: [TablesModule, WalletModule, PlayersModule, RoundsModule],
  controllers: [SessionsController],
  providers: [
    SessionsService,
    SessionsRepository,
    StandingService,
    StandingRepository,
    TokensService,
    { provide: SessionTokens, useExisting: TokensService },
    StreamsService,
    FeedService,
    SessionFeedService,
    FeedRepository,
  ],
  exports: [SessionsService, SessionsRepository, SessionTokens, StreamsService],
})
export class SessionsModule {}
