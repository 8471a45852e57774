import { Module } from '@nestjs/common';
import { BrandingModule } from '../branding';
import { OpsModule } from '../ops';
import { PlayersModule } from '../players';
import { ReportsModule } from '../reports';
import { RoundsModule } from '../rounds';
import { SessionsModule } from '../sessions';
import { WalletModule } from '../wallet';
import { WitnessesModule } from '../witnesses';
import { DocumentsController } from './documents/documents.controller';
import { DocumentsService } from './documents/documents.service';
import { RoundLinksService } from './documents/round-links.service';
import { ExporterService } from './exports/exporter.service';
import { LogController } from './exports/log.controller';
import { HistorySearchService } from './history-search.service';
import { PlayerDataController } from './player-data.controller';
import { PlayerDataService } from './player-data.service';
import { ProtectionController } from './protection/protection.controller';
import { RefusalRecorderService } from './protection/refusal-recorder.service';
import { RecordsController } from './rounds/records.controller';
import { ReplayService } from './rounds/replay.service';
import { SearchService } from './search.service';
import { TotalsController } from './totals/totals.controller';
import { TotalsService } from './totals/totals.service';
import { TrailController } from './trail.controller';

@Module({
  imports: [
    WitnessesModule,
    WalletModule,
    PlayersModule,
    RoundsModule,
    SessionsModule,
    BrandingModule,
    OpsModule,
    ReportsModule,
  ],
  controllers: [
    RecordsController,
    DocumentsController,
    TrailController,
    TotalsController,
    LogController,
    PlayerDataController,
    ProtectionController,
  ],
  providers: [
    SearchService,
    HistorySearchService,
    TotalsService,
    ReplayService,
    RoundLinksService,
    DocumentsService,
    ExporterService,
    PlayerDataService,
    RefusalRecorderService,
  ],
})
export class AuditModule {}
