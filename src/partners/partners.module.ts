import { Module } from '@nestjs/common';
import { OpsModule } from '../ops';
import { ReportsModule } from '../reports';
import { WalletModule } from '../wallet';
import { WitnessesModule } from '../witnesses';
import { ConnectionsController } from './connections.controller';
import { PartnerReportService } from './partner-report.service';
import { PartnersController } from './partners.controller';
import { PartnersService } from './partners.service';

@Module({
  imports: [WalletModule, WitnessesModule, ReportsModule, OpsModule],
  controllers: [PartnersController, ConnectionsController],
  providers: [PartnersService, PartnerReportService],
})
export class PartnersModule {}
