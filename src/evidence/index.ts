export { type BookEntry, type EntryOf, mismatchesInEntry, signedAmountOf } from './books';
export { HASH_BYTES, hashFromBase64, sameBytes, toBase64 } from './bytes';
export {
  type Checkpoint,
  LOG_NAMES,
  type LogName,
  originOf,
  originUnder,
  parseNote,
  signCheckpoint,
  type SignedCheckpoint,
  verifyNote,
} from './checkpoint';
export { cosignatureOn, parseWitnessKey, WITNESS_KEY_FORM } from './cosignature';
export {
  type BookLine,
  type ExportFilter,
  type ExportHeader,
  type ExportLine,
  isPartial,
  isSelective,
  NDJSON,
} from './export';
export { type Format, formatFor, formatOf, FORMATS } from './formats';
export { canonicalJson, hashOfLeafText, leafHashOf } from './leaf';
export {
  COSIGNATURE,
  namedKey,
  parseVerifierKey,
  signaturesOf,
  type SigningKey,
  signNote,
  type VerifierKey,
  verifierKeyOf,
  type VerifySignature,
} from './note';
export {
  consistencyPlan,
  inclusionPlan,
  proofFrom,
  type ProofPlan,
  type TreeHead,
  verifyConsistency,
  verifyInclusion,
} from './proofs';
export {
  type Difference,
  differenceBetween,
  readRoundReceipt,
  readTransferReceipt,
  tookOwnSeed,
  unfoundedOnFelt,
} from './receipt-check';
export {
  digestOf,
  earlier,
  hasEnded,
  isSameTransfer,
  roundReceiptText,
  type RoundSnapshot,
  snapshotOf,
  TRANSFER_RECEIPT,
  transferReceiptText,
  type Transferred,
  withoutSession,
} from './receipt';
export {
  type EventField,
  type RecordedEvent,
  type RecordedPlayer,
  type RoundRecord,
  TABLE_MODES,
  type Terms,
} from './record';
export { checkPlay, checkRecord } from './replay/checks';
export {
  differs,
  type Discrepancy,
  mismatch,
  REPLAY_CHECKS,
  type ReplayCheck,
  show,
} from './replay/discrepancy';
export { framesOf, layOnFelt } from './replay/frames';
export { mismatchesInRecord, unknownFormatIn } from './replay/record-shape';
export {
  KEY_REPLACED,
  type Reach,
  type Retired,
  retiredKeyText,
  type Retirement,
  retirementIn,
} from './retirement';
export {
  type Expectation,
  INSTANT,
  listOf,
  type Mismatch,
  mismatchesIn,
  OBJECT,
  optional,
  type Shape,
  TEXT,
  wholeFrom,
} from './shape';
export { couldFinishFrom, earlyTimeoutsIn, IDLE_SECONDS_TO_FINISH } from './timeouts';
export { Frontier, frontierNodes, isCount, type NodeAddress, type NodeLookup, rowOf } from './tree';
