export { LogFaultsService } from './health/log-faults.service';
export { MetricsService } from './health/metrics.service';
export { OpsModule } from './ops.module';
export type { Recovered } from './recovery/recovery.service';
export { RestoresService } from './recovery/restores.service';
export type { LeakReport } from './secret/leak.service';
export { type RotationOptions, RotationService } from './secret/rotation.service';
export { SecretHolder } from './secret/secret-holder.entity';
export { SelfCheckService } from './self-check/self-check.service';
