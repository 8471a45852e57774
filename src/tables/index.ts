export { CustomGame, GAME_MAC } from './custom-game.entity';
export { GameAnalysis } from './game-analysis.entity';
export { GamesService } from './games.service';
export { isHalted } from './halt';
export { type HeldSeat, heldSeatsOf, type LastRound, selectLastRound } from './held-seats';
export { RulesView } from './rules.dto';
export { SIDE_BET_LIST_SIZE, sideBetKind } from './side-bet.dto';
export {
  type GameAndCurrency,
  type TableConfig,
  TableVersion,
  VERSION_MAC,
} from './table-version.entity';
export { type TableConfigInPlay, TableVersionsService } from './table-versions.service';
export type { ShownTable } from './table-view';
export { NewTable, TableView, TermsView } from './table.dto';
export { GameTable } from './table.entity';
export { TablesModule } from './tables.module';
export { IS_TABLE_OPEN, isLogStopped, TABLE_JSON } from './tables.repository';
export { TablesService } from './tables.service';
export { freeSeatsOf } from './terms';
