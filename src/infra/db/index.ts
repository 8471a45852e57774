export { ADVISORY_LOCKS } from './advisory-locks';
export { BatchedQuery } from './batched-query';
export { runBisecting } from './bisect';
export {
  BigIntColumn,
  FlagColumn,
  forSearches,
  HexColumn,
  IntColumn,
  JsonColumn,
  NameColumn,
  nullable,
  primary,
  TextColumn,
  TimeColumn,
  UuidColumn,
} from './columns';
export { aboutPlayer, Database, only, type Reader, type Transaction } from './database';
export { distribute } from './distribute';
export {
  Conflict,
  databaseAway,
  isConflict,
  isDuplicate,
  isLockTimeout,
  sqlStateOf,
  unavailable,
} from './errors';
export { grantServing } from './grants';
export { Heartbeat, RESUMED_AT } from './heartbeat.entity';
export { Installation } from './installation.entity';
export { byCredential, Loader } from './loader';
export { LockWait } from './locks';
export { keyringOf, readerOf } from './migrate';
export { RestoreGuardRow, ServerCommits, ServerRow } from './restores/restore-guard.entity';
export { adoptRun, SERVERS_OF_THIS_RUN } from './restores/restore-guard.repository';
export { CHECK_EVERY_MS, RestoreGuard } from './restores/restore-guard';
export { HALTS } from './restores/restore-verdict';
export { type ColumnTypes, RowSet, sortedBy } from './row-set';
export {
  ago,
  allOf,
  asTime,
  BEGAN,
  changingExactly,
  NOW,
  type Owned,
  perOperator,
  plusSeconds,
  snakeCase,
  sql,
  Sql,
  verbatim,
} from './sql';
export { type HeavyReader, Standby } from './standby';
export { openStorage, type Schema, type Storage } from './storage';
export { checkTimeZone } from './time-zones';
export {
  HEAVY,
  MAINTENANCE,
  ORDINARY,
  PLAY,
  PLAY_WRITE,
  queued,
  SNAPSHOT,
} from './transaction-options';
