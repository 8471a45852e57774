import { Module } from '@nestjs/common';
import { SessionsModule } from '../sessions';
import { TablesModule } from '../tables';
import { OperatorController } from './policy.controller';
import { OperatorService } from './policy.service';

@Module({
  imports: [TablesModule, SessionsModule],
  controllers: [OperatorController],
  providers: [OperatorService],
})
export class PolicyModule {}
