import { Module } from '@nestjs/common';
import { RoundsModule } from '../rounds/rounds.module';
import { TablesModule } from '../tables/tables.module';
import { WalletModule } from '../wallet/wallet.module';
import { Exporter } from './log/exporter';
import { LogCheck } from './log/log-check';
import { LogFaults } from './log/log-faults';
import { LogController } from './log/log.controller';
import { Notary } from './log/notary';
import { SealedLog } from './log/sealed-log';
import { Sealer } from './log/sealer';
import { Recovery } from './recovery';
import { Reconciliations } from './reports/reconciliation';
import { ReportsController } from './reports/reports.controller';
import { Returns } from './reports/returns';
import { RevenueReports } from './reports/revenue';
import { Records } from './rounds/records';
import { RecordsController } from './rounds/records.controller';
import { Search } from './rounds/search';
import { Trail } from './trail';
import { TrailController } from './trail.controller';

@Module({
  imports: [TablesModule, WalletModule, RoundsModule],
  controllers: [RecordsController, TrailController, LogController, ReportsController],
  providers: [
    Search,
    Records,
    Trail,
    Notary,
    Sealer,
    SealedLog,
    LogCheck,
    LogFaults,
    Exporter,
    RevenueReports,
    Reconciliations,
    Returns,
    Recovery,
  ],
})
export class AuditModule {}
