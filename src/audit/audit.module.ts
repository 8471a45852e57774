import { Module } from '@nestjs/common';
import { PlayersModule } from '../players/players.module';
import { RoundsModule } from '../rounds/rounds.module';
import { SessionsModule } from '../sessions/sessions.module';
import { TablesModule } from '../tables/tables.module';
import { WalletModule } from '../wallet/wallet.module';
import { DataController } from './data/data.controller';
import { WarehouseFeedService } from './data/feed.service';
import { PlayerDataService } from './data/player-data.service';
import { IntegrityController } from './integrity/integrity.controller';
import { IntegrityService } from './integrity/integrity.service';
import { ExporterService } from './log/exporter.service';
import { LogCheckService } from './log/log-check.service';
import { LogFaultsService } from './log/log-faults.service';
import { LogController } from './log/log.controller';
import { LogRepository } from './log/log.repository';
import { PrunerRepository } from './log/pruner.repository';
import { PrunerService } from './log/pruner.service';
import { SealerService } from './log/sealer.service';
import { RecoveryService } from './recovery.service';
import { HeadingsService } from './reports/headings.service';
import { ReconciliationRepository } from './reports/reconciliation.repository';
import { ReconciliationService } from './reports/reconciliation.service';
import { ReportsController } from './reports/reports.controller';
import { ReportsRepository } from './reports/reports.repository';
import { ReturnsService } from './reports/returns.service';
import { RevenueService } from './reports/revenue.service';
import { VoidPricesService } from './reports/void-prices.service';
import { RestoresService } from './restores.service';
import { RecordsController } from './rounds/records.controller';
import { ReplayService } from './rounds/replay.service';
import { SearchService } from './rounds/search.service';
import { StatusController } from './status/status.controller';
import { StatusRepository } from './status/status.repository';
import { StatusService } from './status/status.service';
import { StretchesRepository } from './sums/stretches.repository';
import { SweepService } from './sums/sweep.service';
import { TrailController } from './trail.controller';
import { TrailRepository } from './trail.repository';
import { TrailService } from './trail.service';
import { SubmissionsService } from './witnesses/submissions.service';
import { WitnessesRepository } from './witnesses/witnesses.repository';
import { WitnessesService } from './witnesses/witnesses.service';

@Module({
  imports: [TablesModule, WalletModule, PlayersModule, RoundsModule, SessionsModule],
  controllers: [
    RecordsController,
    TrailController,
    LogController,
    ReportsController,
    IntegrityController,
    DataController,
    StatusController,
  ],
  providers: [
    SearchService,
    ReplayService,
    LogRepository,
    TrailRepository,
    ReportsRepository,
    ReconciliationRepository,
    TrailService,
    SealerService,
    LogCheckService,
    LogFaultsService,
    ExporterService,
    HeadingsService,
    WarehouseFeedService,
    PlayerDataService,
    RevenueService,
    ReconciliationService,
    ReturnsService,
    VoidPricesService,
    RecoveryService,
    RestoresService,
    WitnessesRepository,
    WitnessesService,
    SubmissionsService,
    IntegrityService,
    StatusRepository,
    StatusService,
    StretchesRepository,
    SweepService,
    PrunerRepository,
    PrunerService,
  ],
  exports: [IntegrityService],
})
export class AuditModule {}
