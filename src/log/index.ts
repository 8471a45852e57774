export { BookLeaf } from './book-leaf.entity';
export { type Queued, queueEntries } from './books.repository';
export { BooksService, queuedAs } from './books.service';
export { BookCheckpoint, CheckpointRow } from './checkpoint.entity';
export { LogLeaf } from './log-leaf.entity';
export { LogModule } from './log.module';
export { booksOf, type LogId, OLDEST_WAITING, oldestWaiting, roundLogOf } from './logs';
export { ENTRY_MAC, QueuedEntry } from './queued-entry.entity';
export { LEAF_MAC, QueuedLeaf } from './queued-leaf.entity';
export { checkSealed, SealedLogService } from './sealed-log.service';
export { LogFault } from './sealer/log-fault.entity';
export {
  LOG_FAULTS,
  type LogFaultRow,
  logFaults,
  LogFaultsRepository,
} from './sealer/log-faults.repository';
export { SealerService } from './sealer/sealer.service';
export { SignerService } from './signer.service';
export { appendLeaf, asBase64, nodesAt } from './stored-tree';
