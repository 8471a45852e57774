import { Module } from '@nestjs/common';
import { RoundsModule } from '../rounds';
import { TablesModule } from '../tables';
import { FeedController } from './feed.controller';
import { FeedService } from './feed.service';
import { FreeChipsService } from './free-chips.service';
import { ReconciliationService } from './reconciliation.service';
import { ReportReader } from './report-reader.service';
import { ReportsController } from './reports.controller';
import { ReturnsService } from './returns.service';
import { RevenueService } from './revenue.service';
import { RollupsService } from './rollups/rollups.service';
import { StatementController } from './statement.controller';
import { StatementService } from './statement.service';
import { TopPlayersService } from './top-players.service';
import { VoidPricesService } from './void-prices.service';

@Module({
  imports: [TablesModule, RoundsModule],
  controllers: [ReportsController, StatementController, FeedController],
  providers: [
    ReportReader,
    FeedService,
    FreeChipsService,
    RevenueService,
    ReconciliationService,
    ReturnsService,
    StatementService,
    TopPlayersService,
    VoidPricesService,
    RollupsService,
  ],
  exports: [ReportReader, RevenueService, RollupsService],
})
export class ReportsModule {}
