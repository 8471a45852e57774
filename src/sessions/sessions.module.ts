import { Module } from '@nestjs/common';
import { SessionTokens } from '../operators';
import { PlayersModule } from '../players';
import { RoundsModule } from '../rounds';
import { TablesModule } from '../tables';
import { WalletModule } from '../wallet';
import { SessionsController } from './sessions.controller';
import { SessionsRepository } from './sessions.repository';
import { SessionsService } from './sessions.service';
import { StandingRepository } from './standing.repository';
import { StandingService } from './standing.service';
import { FeedService } from './streams/round-updates.service';
import { SessionFeedService } from './streams/session-updates.service';
import { FeedRepository } from './streams/streams.repository';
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
