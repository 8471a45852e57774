export {
  CALENDAR_UNITS,
  type CalendarUnit,
  clockIn,
  holds,
  monthsAfter,
  readTimeZone,
  type Span,
  spanAround,
} from './calendar';
export {
  type Exact,
  type ExactAsText,
  findTooLarge,
  parseSums,
  toJsonRows,
  withoutCurrencies,
} from './exact-sums';
export { groupBy } from './group-by';
export { callerLeft, KeyedQueue } from './keyed-queue';
export { decimalsOf, isPlayMoney, MAX_AMOUNT, MAX_BALANCE, PLAY_MONEY } from './money';
export { packagePath, packageVersion } from './package-root';
export { parseTime } from './parse-time';
export { printable } from './printable';
export {
  type Facts,
  type FieldFault,
  found,
  invalidField,
  Refusal,
  type RefusalCode,
  refusalOf,
  REFUSALS,
} from './refusal';
export { repeatedKeyIn } from './repeated-key';
export { type Chunks, decodeText, fileChunks } from './text-files';
export { FIRST_TIME, latestOf, secondsAfter, secondsBetween, type Time, timeOf } from './time';
export { UnreadableValue } from './unreadable-value';
export { UsageError } from './usage-error';
