export { ReportsModule } from './reports.module';
export {
  LedgerSums,
  RoundSums,
  Stretch,
  STRETCH_MAC,
  type SummedStretch,
} from './rollups/rollup.entity';
export { stretchColumns, SWEEP_LAG, UNLIKE_STRETCHES } from './rollups/rollups.repository';
