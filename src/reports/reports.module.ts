import { Module } from '@nestjs/common';
import { RoundsModule } from '../rounds';
import { TablesModule } from '../tables';
import { FeedController } from './feed.controller';
import { FeedService } from './feed.service';
import { HeadingsService } from './headings.service';
import { ReconciliationRepository } from './reconciliation.repository';
import { ReconciliationService } from './reconciliation.service';
import { ReportsController } from './reports.controller';
import { ReportsRepository } from './reports.repository';
import { ReturnsService } from './returns.service';
import { RevenueService } from './revenue.service';
import { RollupsRepository } from './rollups/rollups.repository';
import { RollupsService } from './rollups/rollups.service';
import { VoidPricesService } from './void-prices.service';

@Module({
  imports: [TablesModule, RoundsModule],
  controllers: [ReportsController, FeedController],
  providers: [
    ReportsRepository,
    ReconciliationRepository,
    HeadingsService,
    FeedService,
    RevenueService,
    ReconciliationService,
    ReturnsService,
    VoidPricesService,
    RollupsRepository,
    RollupsService,
  ],
})
export class ReportsModule {}
