export { AuditModule } from './audit.module';
export { RefusedStake } from './protection/refused-stake.entity';
