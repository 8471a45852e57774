import { type DynamicModule, Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { AccessModule } from '../access/access.module';
import { CallerGuard } from '../access/caller.guard';
import { AuditModule } from '../audit/audit.module';
import { OperatorModule } from '../operator/operator.module';
import type { Storage } from '../platform/database/storage';
import { StrayInputGuard } from '../platform/http/stray-input.guard';
import type { Log } from '../platform/log';
import { PlatformModule } from '../platform/platform.module';
import type { Settings } from '../platform/settings';
import { PlayersModule } from '../players/players.module';
import { RoundsModule } from '../rounds/rounds.module';
import { SealingModule } from '../sealing/sealing.module';
import { SecretModule } from '../secret/secret.module';
import { SessionsModule } from '../sessions/sessions.module';
import { TablesModule } from '../tables/tables.module';
import { WalletModule } from '../wallet/wallet.module';
import { DemoController } from './demo.controller';
import { DemoService } from './demo.service';
import { HealthController } from './health.controller';
import { HealthRepository } from './health.repository';
import { MetricsService } from './metrics.service';
import { ReadinessService } from './readiness.service';
import { WalletMetricsService } from './wallet-metrics.service';

@Module({
  imports: [
    SealingModule,
    AccessModule,
    TablesModule,
    WalletModule,
    PlayersModule,
    RoundsModule,
    SessionsModule,
    OperatorModule,
    AuditModule,
    SecretModule,
  ],
  controllers: [DemoController, HealthController],
  providers: [
    DemoService,
    MetricsService,
    WalletMetricsService,
    ReadinessService,
    HealthRepository,
    { provide: APP_GUARD, useClass: CallerGuard },
    { provide: APP_GUARD, useClass: StrayInputGuard },
  ],
})
export class AppModule {
  static with(settings: Settings, storage: Storage, log: Log): DynamicModule {
    return { module: AppModule, imports: [PlatformModule.with(settings, storage, log)] };
  }
}
