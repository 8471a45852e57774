export { ReportsModule } from './reports.module';
export {
  type HashedRollup,
  LedgerSums,
  Rollup,
  ROLLUP_MAC,
  RoundSums,
} from './rollups/rollup.entity';
export { EDITED_ROLLUPS, rollupColumns } from './rollups/rollups.repository';
