import { Module } from '@nestjs/common';
import { SessionsModule } from '../sessions/sessions.module';
import { TablesModule } from '../tables/tables.module';
import { OperatorController } from './operator.controller';
import { OperatorService } from './operator.service';

@Module({
  imports: [TablesModule, SessionsModule],
  controllers: [OperatorController],
  providers: [OperatorService],
})
export class OperatorModule {}
