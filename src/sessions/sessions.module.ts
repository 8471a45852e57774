import { Module } from '@nestjs/common';
import { SessionTokens } from '../operators';
import { PlayersModule } from '../players';
import { RoundsModule } from '../rounds';
import { TablesModule } from '../tables';
import { ThemesModule } from '../themes';
import { WalletModule } from '../wallet';
import { ExpiryService } from './expiry.service';
import { SessionStateRepository } from './session-state.repository';
import { SessionStateService } from './session-state.service';
import { SessionsController } from './sessions.controller';
import { SessionsRepository } from './sessions.repository';
import { SessionsService } from './sessions.service';
import { RoundUpdatesService } from './streams/round-updates.service';
import { SessionUpdatesService } from './streams/session-updates.service';
import { StreamsService } from './streams/streams.service';
import { TokensService } from './tokens.service';

@Module({
  imports: [ThemesModule, TablesModule, WalletModule, PlayersModule, RoundsModule],
  controllers: [SessionsController],
  providers: [
    SessionsService,
    SessionsRepository,
    SessionStateService,
    SessionStateRepository,
    ExpiryService,
    TokensService,
    { provide: SessionTokens, useExisting: TokensService },
    StreamsService,
    RoundUpdatesService,
    SessionUpdatesService,
  ],
  exports: [SessionsService, SessionsRepository, SessionTokens, StreamsService],
})
export class SessionsModule {}
