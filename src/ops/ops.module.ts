import { Module } from '@nestjs/common';
import { RoundsModule } from '../rounds';
import { SessionsModule } from '../sessions';
import { WalletModule } from '../wallet';
import { WebhooksModule } from '../webhooks';
import { WitnessesModule } from '../witnesses';
import { AlarmEventsService } from './health/alarm-events.service';
import { HealthController } from './health/health.controller';
import { LogFaultsService } from './health/log-faults.service';
import { MetricsService } from './health/metrics.service';
import { OperatorMetricsService } from './health/operator-metrics.service';
import { ReadinessService } from './health/readiness.service';
import { StatusController } from './health/status.controller';
import { StatusService } from './health/status.service';
import { WalletMetricsService } from './health/wallet-metrics.service';
import { RecoveryService } from './recovery/recovery.service';
import { RestoresService } from './recovery/restores.service';
import { LeakService } from './secret/leak.service';
import { RekeyingService } from './secret/rekeying.service';
import { RotationService } from './secret/rotation.service';
import { SecretWatchService } from './secret/watch.service';
import { IntegrityController } from './self-check/integrity.controller';
import { SelfCheckService } from './self-check/self-check.service';

@Module({
  imports: [WitnessesModule, WalletModule, RoundsModule, SessionsModule, WebhooksModule],
  controllers: [IntegrityController, StatusController, HealthController],
  providers: [
    SelfCheckService,
    ReadinessService,
    StatusService,
    AlarmEventsService,
    MetricsService,
    OperatorMetricsService,
    WalletMetricsService,
    LogFaultsService,
    RecoveryService,
    RestoresService,
    SecretWatchService,
    RekeyingService,
    LeakService,
    RotationService,
  ],
  exports: [SelfCheckService, StatusService],
})
export class OpsModule {}
