import { Module } from '@nestjs/common';
import { SessionsModule } from '../sessions';
import { TablesModule } from '../tables';
import { PolicyController } from './policy.controller';
import { PolicyService } from './policy.service';

@Module({
  imports: [TablesModule, SessionsModule],
  controllers: [PolicyController],
  providers: [PolicyService],
})
export class PolicyModule {}
