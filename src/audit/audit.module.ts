import { Module } from '@nestjs/common';
import { RoundsModule } from '../rounds/rounds.module';
import { TablesModule } from '../tables/tables.module';
import { WalletModule } from '../wallet/wallet.module';
import { ExporterService } from './log/exporter.service';
import { LogCheckService } from './log/log-check.service';
import { LogFaultsService } from './log/log-faults.service';
import { LogController } from './log/log.controller';
import { LogRepository } from './log/log.repository';
import { NotaryService } from './log/notary.service';
import { SealedLogService } from './log/sealed-log.service';
import { SealerService } from './log/sealer.service';
import { RecoveryService } from './recovery.service';
import { ReconciliationRepository } from './reports/reconciliation.repository';
import { ReconciliationService } from './reports/reconciliation.service';
import { ReportsController } from './reports/reports.controller';
import { ReportsRepository } from './reports/reports.repository';
import { ReturnsService } from './reports/returns.service';
import { RevenueService } from './reports/revenue.service';
import { RecordsController } from './rounds/records.controller';
import { ReplayService } from './rounds/replay.service';
import { SearchService } from './rounds/search.service';
import { TrailService } from './trail.service';
import { TrailController } from './trail.controller';
import { TrailRepository } from './trail.repository';

@Module({
  imports: [TablesModule, WalletModule, RoundsModule],
  controllers: [RecordsController, TrailController, LogController, ReportsController],
  providers: [
    SearchService,
    ReplayService,
    LogRepository,
    TrailRepository,
    ReportsRepository,
    ReconciliationRepository,
    TrailService,
    NotaryService,
    SealerService,
    SealedLogService,
    LogCheckService,
    LogFaultsService,
    ExporterService,
    RevenueService,
    ReconciliationService,
    ReturnsService,
    RecoveryService,
  ],
})
export class AuditModule {}
