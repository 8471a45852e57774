export { checkBet } from './decide/admission';
export { STAKE_KIND_OF } from './decide/command';
export type { BettingState, ChooseCards } from './decide/play-state';
export { heldSeatsAt } from './decide/seating';
export { Dealer, FeltSeat, SideBet } from './felt.dto';
export { findOpenInstances, INSTANCE_COLUMNS, InstancesRepository } from './instances.repository';
export { CommandsService } from './play/commands.service';
export { type PlayRow, selectPlayRow } from './play/play-state.repository';
export { PlayStateService } from './play/play-state.service';
export { RepairsService } from './play/repairs.service';
export { ReceiptsService } from './receipts/receipts.service';
export { RoundAudit } from './record.dto';
export { RecordsService } from './records.service';
export { hex32, NewSideBet, newSideBets, seat } from './round-request.dto';
export {
  endedRounds,
  type Filter,
  findNthNewestEnd,
  findTableIds,
  listRounds,
} from './round-search.repository';
export {
  ENDED_ROUND,
  finishes,
  hasPlayer,
  isOpenToPlayer,
  joinTableConfig,
  OPEN_ROUND,
  openInstances,
  PLAYERS,
} from './round-sql';
export { checkTotals } from './round-totals.repository';
export { RoundHeading, roundStatus, RoundView, Totals } from './round.dto';
export { RoundId } from './rounds.controller';
export { RoundsModule } from './rounds.module';
export {
  findFinish,
  findFinishes,
  findListedPlayers,
  findSealedRounds,
  getRoundStatus,
  getRoundWithConfig,
} from './rounds.repository';
export { type CommittedCommand, RoundsService } from './rounds.service';
export { readSealedRecords } from './sealed-records';
export { SeedsService } from './seeds.service';
export { ShoeStacker } from './shoe-stacker';
export { eventsIn, linesOf } from './stored/event-lines';
export { LastBets } from './stored/last-bets.entity';
export { PlayerRound } from './stored/player-round.entity';
export { endedRecordOf } from './stored/record';
export { EndedRound } from './stored/round.entity';
export { SessionTotalsRow } from './stored/session-totals.entity';
export {
  packPlayers,
  playerIn,
  roundIn,
  type RoundRow,
  type StoredRound,
  totalsOfPlayer,
  unpack,
  unpackPlayers,
} from './stored/stored-round';
export {
  INSTANCE_MAC,
  type InstanceKey,
  instanceKeyOf,
  type SignedInstance,
  TableInstance,
} from './stored/table-instance.entity';
export { packWagers, WAGER_LINES, withoutBonus } from './stored/wager-lines';
export { ViewsService } from './views.service';
export { VoidsService } from './voids/voids.service';
