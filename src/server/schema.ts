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
import { ApiKey } from '../access/api-key.entity';
import { Change } from '../access/change.entity';
import { Operator } from '../access/operator.entity';
import { OwnCurrency } from '../access/own-currency.entity';
import { LogFault } from '../audit/log/log-fault.entity';
import { LedgerSums, RoundSums, Stretch } from '../audit/sums/stretch.entity';
import { CosignatureRow } from '../audit/witnesses/cosignature.entity';
import { Witness } from '../audit/witnesses/witness.entity';
import { Installation } from '../platform/database/installation.entity';
import type { Schema } from '../platform/database/storage';
import {
  RestoreGuardRow,
  ServerCommits,
  ServerRow,
} from '../platform/restores/restore-guard.entity';
import { Exclusion } from '../players/exclusions/exclusion.entity';
import { Player } from '../players/player.entity';
import { TallyRow } from '../players/tally.entity';
import { Heartbeat } from '../rounds/stored/heartbeat.entity';
import { LastBets } from '../rounds/stored/last-bets.entity';
import { Place } from '../rounds/stored/place.entity';
import { PlayerRound } from '../rounds/stored/player-round.entity';
import { QueuedLeaf } from '../rounds/stored/queued-leaf.entity';
import { EndedRound } from '../rounds/stored/round.entity';
import { BookLeaf } from '../sealing/book-leaf.entity';
import { BookCheckpoint, CheckpointRow } from '../sealing/checkpoint.entity';
import { LogLeaf } from '../sealing/log-leaf.entity';
import { QueuedEntry } from '../sealing/queued-entry.entity';
import { SecretHolder } from '../secret/secret-holder.entity';
import { Session } from '../sessions/session.entity';
import { CustomGame } from '../tables/custom-game.entity';
import { GameAnalysis } from '../tables/game-analysis.entity';
import { TableVersion } from '../tables/table-version.entity';
import { GameTable } from '../tables/table.entity';
import { OperatorWallet } from '../wallet/external/operator-wallet.entity';
import { WalletCall } from '../wallet/external/wallet-call.entity';
import { LedgerRow } from '../wallet/ledger-entry.entity';
import { TransferNote } from '../wallet/transfer-note.entity';
import { Wallet } from '../wallet/wallet.entity';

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
    GameTable,
    TableVersion,
    Wallet,
    LedgerRow,
    OperatorWallet,
    WalletCall,
    Player,
    Session,
    TallyRow,
    Place,
    EndedRound,
    PlayerRound,
    LastBets,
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
    Exclusion,
    TransferNote,
    SecretHolder,
    Stretch,
    RoundSums,
    LedgerSums,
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
  ],
};
