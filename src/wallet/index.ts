export {
  afterPosting,
  NO_BALANCE,
  type VersionedBalances,
  type WalletSnapshot,
  withVersion,
} from './balance-version';
export { entriesWithReference, entryWithId, MAX_CLOCK_GAP_SECONDS } from './entry-lookup';
export { checkWallet } from './external/check/check';
export { ConnectionsService } from './external/connections.service';
export { DebitsService, type TakenDebit, walletUnavailable } from './external/debits.service';
export { boundToOf, OperatorWallet, type WalletAddress } from './external/operator-wallet.entity';
export { OutboxDispatcher } from './external/outbox-dispatcher';
export {
  answerTo,
  type AppliedDebit,
  appliedDebits,
  applyDebits,
  type Debit,
  queueCredits,
} from './external/outbox';
export { OWED_CALLS, owedForRound, owedInCurrency, sumOwed } from './external/owed';
export type { Balances, CallWager, DebitCall } from './external/protocol';
export {
  latestCallsOf,
  RECENT_SECONDS,
  type RecentBalance,
  recentBalance,
} from './external/recent-balance';
export { boundTo, ReferencesService } from './external/references.service';
export { StuckCallsService } from './external/stuck-calls.service';
export {
  callStatus,
  callType,
  WalletCallFilter,
  WalletCallPage,
  WalletCallSearch,
  WalletCallView,
} from './external/wallet-call.dto';
export { CALL_MAC, CALL_TYPES, IS_OPEN_CALL, WalletCall } from './external/wallet-call.entity';
export {
  findCallsOfRound,
  IS_STUCK,
  MAX_CALLS_SHOWN,
  searchWalletCalls,
  sumOwedByCurrency,
  sumOwedByOperator,
  sumOwedByRound,
} from './external/wallet-calls.repository';
export { BALANCE_TIMEOUT_SECONDS, WalletClient } from './external/wallet-client';
export { checkSameRequest, hashIdempotencyKey, type IdempotencyHashes } from './idempotency';
export {
  CLOSING_KINDS,
  IS_CLOSING,
  IS_STAKE,
  type LedgerEntry,
  LedgerRow,
  MAX_LATE_SECONDS,
  type StakeKind,
} from './ledger-entry.entity';
export {
  type ChainedEntry,
  entriesOf,
  findEntriesOfRound,
  inPlayOf,
  MAX_COMMIT_SECONDS,
  post,
  postEntry,
  requireTimely,
} from './ledger.repository';
export { storedPlainIdOf } from './plain-id';
export { checkPlayerId, checkPlayerIds } from './player-ids';
export { checkCovered, closingPosting, type Posting, stakePosting } from './postings';
export { TransferNote } from './transfer-note.entity';
export { TransfersService } from './transfers.service';
export type { CreditDetails, WalletProvider } from './wallet-provider';
export {
  AuditEntry,
  Balance,
  BalanceVersion,
  BonusBalance,
  entryKind,
  Owed,
  transferReference,
  viewOfAuditEntry,
} from './wallet.dto';
export { Wallet, type WalletKey } from './wallet.entity';
export { WalletModule } from './wallet.module';
export { PlayerId } from './wallets.controller';
export {
  joinWallet,
  listWallets,
  lockPlayerWallets,
  openWallet,
  WALLET_SNAPSHOT,
  walletAddress,
  walletColumn,
  walletInUse,
} from './wallets.repository';
export { balanceQueryFor, WalletsService } from './wallets.service';
