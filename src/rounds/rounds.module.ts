import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module';
import { SessionsModule } from '../sessions/sessions.module';
import { TablesModule } from '../tables/tables.module';
import { WalletModule } from '../wallet/wallet.module';
import { Acting } from './play/acting';
import { Betting } from './play/betting';
import { Commands } from './play/commands';
import { Deadlines } from './play/deadlines';
import { Drafts } from './play/drafts';
import { EditedRounds } from './play/edited-rounds';
import { Stakes } from './play/stakes';
import { Voiding } from './play/voiding';
import { RoundViews } from './round-views';
import { Rounds } from './rounds';
import { RoundsController } from './rounds.controller';
import { Seeds, SeedSource } from './seeds';
import { SessionViews } from './session/session-views';
import { SessionsController } from './session/sessions.controller';
import { RoundReader } from './stored/round-reader';
import { Feed } from './streams/feed';
import { Streams } from './streams/streams';

@Module({
  imports: [AccessModule, TablesModule, WalletModule, SessionsModule],
  controllers: [SessionsController, RoundsController],
  providers: [
    SeedSource,
    Seeds,
    RoundReader,
    Commands,
    Drafts,
    Stakes,
    Betting,
    Acting,
    Voiding,
    EditedRounds,
    Deadlines,
    RoundViews,
    Rounds,
    SessionViews,
    Feed,
    Streams,
  ],
  exports: [Seeds, Commands, Voiding, SessionViews, Streams],
})
export class RoundsModule {}
