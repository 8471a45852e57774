export { ReportReader } from './report-reader.service';
export { ReportPeriod } from './report.dto';
export { ReportsModule } from './reports.module';
export { RevenueTotal } from './revenue.dto';
export { RevenueService, sumByCurrency } from './revenue.service';
export { mayHaveAmounts } from './rollups/contents';
export { LedgerSums, PlayerSums, Rollup, ROLLUP_MAC, RoundSums } from './rollups/rollup.entity';
export { EDITED_ROLLUPS, rollupColumns } from './rollups/rollups.repository';
export { RollupsService } from './rollups/rollups.service';
