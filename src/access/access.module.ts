import { Module } from '@nestjs/common';
import { Keys } from './keys';
import { OperatorController } from './operator.controller';
import { Operators } from './operators';
import { RateLimiter } from './rate-limiter';

@Module({
  controllers: [OperatorController],
  providers: [Keys, Operators, RateLimiter],
  exports: [Keys, Operators, RateLimiter],
})
export class AccessModule {}
