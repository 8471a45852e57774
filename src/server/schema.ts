import { Tables1798156800000 } from '../../migrations/1798156800000-tables';
import { Guards1798156800001 } from '../../migrations/1798156800001-guards';
import { Holds1798243200000 } from '../../migrations/1798243200000-holds';
import { AuthenticSettings1798243200001 } from '../../migrations/1798243200001-authentic-settings';
import { ApiKey } from '../access/api-key.entity';
import { Change } from '../access/change.entity';
import { Operator } from '../access/operator.entity';
import { CheckpointRow } from '../audit/log/checkpoint.entity';
import { LogFault } from '../audit/log/log-fault.entity';
import { LogLeaf } from '../audit/log/log-leaf.entity';
import { Installation } from '../platform/database/installation.entity';
import type { Schema } from '../platform/database/storage';
import { Commitment } from '../rounds/stored/commitment.entity';
import { Heartbeat } from '../rounds/stored/heartbeat.entity';
import { QueuedLeaf } from '../rounds/stored/queued-leaf.entity';
import { RoundEventRow } from '../rounds/stored/round-event.entity';
import { RoundPlayerRow } from '../rounds/stored/round-player.entity';
import { RoundRow } from '../rounds/stored/round.entity';
import { Player } from '../sessions/player.entity';
import { Session } from '../sessions/session.entity';
import { CustomGame } from '../tables/custom-game.entity';
import { GameAnalysis } from '../tables/game-analysis.entity';
import { TableVersion } from '../tables/table-version.entity';
import { GameTable } from '../tables/table.entity';
import { OperatorWallet } from '../wallet/external/operator-wallet.entity';
import { WalletCall } from '../wallet/external/wallet-call.entity';
import { LedgerEntry } from '../wallet/ledger-entry.entity';
import { Wallet } from '../wallet/wallet.entity';

export const SCHEMA: Schema = {
  entities: [
    Installation,
    Operator,
    ApiKey,
    Change,
    CustomGame,
    GameAnalysis,
    GameTable,
    TableVersion,
    Wallet,
    LedgerEntry,
    OperatorWallet,
    WalletCall,
    Player,
    Session,
    Commitment,
    RoundRow,
    RoundPlayerRow,
    RoundEventRow,
    Heartbeat,
    QueuedLeaf,
    LogLeaf,
    CheckpointRow,
    LogFault,
  ],
  migrations: [
    Tables1798156800000,
    Guards1798156800001,
    Holds1798243200000,
    AuthenticSettings1798243200001,
  ],
};
