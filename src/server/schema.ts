import { Tables1798156800000 } from '../../migrations/1798156800000-tables';
import { Guards1798156800001 } from '../../migrations/1798156800001-guards';
import { Holds1798243200000 } from '../../migrations/1798243200000-holds';
import { AuthenticSettings1798243200001 } from '../../migrations/1798243200001-authentic-settings';
import { RoundsStoredOnce1798243200002 } from '../../migrations/1798243200002-rounds-stored-once';
import { Books1798329600000 } from '../../migrations/1798329600000-books';
import { CasinoFit1798416000000 } from '../../migrations/1798416000000-casino-fit';
import { BackOffice1798502400000 } from '../../migrations/1798502400000-back-office';
import { Rotation1798502400001 } from '../../migrations/1798502400001-rotation';
import { Growth1798588800000 } from '../../migrations/1798588800000-growth';
import { BlocksToExclusions1798675200000 } from '../../migrations/1798675200000-blocks-to-exclusions';
import { AuthenticRollups1798675200001 } from '../../migrations/1798675200001-authentic-rollups';
import { HistoryIndex1798675200002 } from '../../migrations/1798675200002-history-index';
import { Recovery1798675200003 } from '../../migrations/1798675200003-recovery';
import { WagerLines1798675200004 } from '../../migrations/1798675200004-wager-lines';
import { KeysWithoutRoles1798675200005 } from '../../migrations/1798675200005-keys-without-roles';
import { Searches1798675200006 } from '../../migrations/1798675200006-searches';
import { SessionTotals1798675200007 } from '../../migrations/1798675200007-session-totals';
import { FreeChips1798675200008 } from '../../migrations/1798675200008-free-chips';
import { BonusMoney1798675200009 } from '../../migrations/1798675200009-bonus-money';
import { RecentBalances1798675200010 } from '../../migrations/1798675200010-recent-balances';
import { Sandbox1798675200020 } from '../../migrations/1798675200020-sandbox';
import { Languages1798675200030 } from '../../migrations/1798675200030-languages';
import { Themes1798675200031 } from '../../migrations/1798675200031-themes';
import { Partners1798675200040 } from '../../migrations/1798675200040-partners';
import { Webhooks1798675200041 } from '../../migrations/1798675200041-webhooks';
import { RefusedStakes1798675200070 } from '../../migrations/1798675200070-refused-stakes';
import { TransferLookup1798675200080 } from '../../migrations/1798675200080-transfer-lookup';
import { ResolvedCalls1798675200081 } from '../../migrations/1798675200081-resolved-calls';
import { ChangesByPlayer1798675200082 } from '../../migrations/1798675200082-changes-by-player';
import { OpenCallIndexes1798675200083 } from '../../migrations/1798675200083-open-call-indexes';
import { QuickerRoundGuard1798675200084 } from '../../migrations/1798675200084-quicker-round-guard';
import { RefusedStake } from '../audit';
import {
  Heartbeat,
  Installation,
  RestoreGuardRow,
  type Schema,
  ServerCommits,
  ServerRow,
} from '../infra/db';
import { OwnLanguage } from '../languages';
import {
  BookCheckpoint,
  BookLeaf,
  CheckpointRow,
  LogFault,
  LogLeaf,
  QueuedEntry,
  QueuedLeaf,
} from '../log';
import { ApiKey, Change, Operator, OwnCurrency } from '../operators';
import { SecretHolder } from '../ops';
import { Exclusion, LimitUsageRow, Player } from '../players';
import { Grant, PlayedChip } from '../promotions';
import { LedgerSums, PlayerSums, Rollup, RoundSums } from '../reports';
import { EndedRound, LastBets, PlayerRound, SessionTotalsRow, TableInstance } from '../rounds';
import { Session } from '../sessions';
import { CustomGame, GameAnalysis, GameTable, TableVersion } from '../tables';
import { Theme, ThemeImage } from '../themes';
import { LedgerRow, OperatorWallet, TransferNote, Wallet, WalletCall } from '../wallet';
import { WebhookDelivery, WebhookRow } from '../webhooks';
import { CosignatureRow, Witness } from '../witnesses';

export const SCHEMA: Schema = {
  entities: [
    Installation,
    RestoreGuardRow,
    ServerRow,
    ServerCommits,
    Operator,
    ApiKey,
    Change,
    CustomGame,
    GameAnalysis,
    Theme,
    ThemeImage,
    GameTable,
    TableVersion,
    Wallet,
    LedgerRow,
    OperatorWallet,
    WalletCall,
    Player,
    Session,
    LimitUsageRow,
    TableInstance,
    EndedRound,
    PlayerRound,
    LastBets,
    SessionTotalsRow,
    Grant,
    PlayedChip,
    Heartbeat,
    QueuedLeaf,
    LogLeaf,
    CheckpointRow,
    LogFault,
    QueuedEntry,
    BookLeaf,
    BookCheckpoint,
    Witness,
    CosignatureRow,
    OwnCurrency,
    OwnLanguage,
    Exclusion,
    RefusedStake,
    TransferNote,
    SecretHolder,
    Rollup,
    RoundSums,
    LedgerSums,
    PlayerSums,
    WebhookRow,
    WebhookDelivery,
  ],
  migrations: [
    Tables1798156800000,
    Guards1798156800001,
    Holds1798243200000,
    AuthenticSettings1798243200001,
    RoundsStoredOnce1798243200002,
    Books1798329600000,
    CasinoFit1798416000000,
    BackOffice1798502400000,
    Rotation1798502400001,
    Growth1798588800000,
    BlocksToExclusions1798675200000,
    AuthenticRollups1798675200001,
    HistoryIndex1798675200002,
    Recovery1798675200003,
    WagerLines1798675200004,
    KeysWithoutRoles1798675200005,
    Searches1798675200006,
    SessionTotals1798675200007,
    FreeChips1798675200008,
    BonusMoney1798675200009,
    RecentBalances1798675200010,
    Sandbox1798675200020,
    Languages1798675200030,
    Themes1798675200031,
    Partners1798675200040,
    Webhooks1798675200041,
    RefusedStakes1798675200070,
    TransferLookup1798675200080,
    ResolvedCalls1798675200081,
    ChangesByPlayer1798675200082,
    OpenCallIndexes1798675200083,
    QuickerRoundGuard1798675200084,
  ],
};
