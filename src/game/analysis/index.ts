export { type Analysis, analyze, chartRtpPercent, DEVIATION_METHODS } from './analyze';
export { type BatteryResult, runBattery } from './battery';
export { Monitor, MONITOR_STATUSES } from './monitor';
export { RETURN_STATUSES } from './running-return';
export { analyzeSideBets, type SideBetAnalysis } from './side-bet-returns';
export {
  type Batch,
  resultOf,
  type Sample,
  simulateBatch,
  type SimulationResult,
} from './simulation';
export { type Chart, chartOf, STRATEGY_HANDS, type StrategyCell } from './strategy';
export {
  judgeVoids,
  NO_VOIDS,
  type Price,
  priceOf,
  VOID_SIGNIFICANCE,
  type VoidSums,
  withVoid,
} from './void-pricing';
