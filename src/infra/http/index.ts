export { createAdapter } from './adapter';
export { handleInTurn, MAX_STALL_MS } from './connections';
export { CSV, csvFile, csvNamed, csvParts, pagesOf } from './csv';
export { attachment } from './download';
export { In, inputsOf, optional, orNull, Out } from './fields';
export { HeavyReads, type RequestContext } from './heavy-reads';
export { type Outgoing, postOnce, type Reply, USER_AGENT } from './outbound';
export {
  checkOrder,
  DEFAULT_LIMIT,
  Keyset,
  mapPage,
  NumberKeyset,
  type Page,
  Paged,
  PageOf,
  PageQuery,
  type Period,
  PeriodQuery,
  within,
} from './paging';
export { bodyOf, IdempotencyKey, Path, type Repeatable } from './parameters';
export { LimitReached, Problem, PROBLEM_JSON, ProblemFilter, problemOf } from './problem';
export { StrayInputGuard } from './stray-input.guard';
export { MAX_FAULTS, ValidationPipe } from './validation';
