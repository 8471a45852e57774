export { OwnExclusion } from './exclusions/exclusion.dto';
export { Exclusion, EXCLUSION_KINDS } from './exclusions/exclusion.entity';
export { listExclusions, ownExclusionOf } from './exclusions/exclusions.repository';
export { type LimitUsage, LimitUsageRow } from './limit-usage.entity';
export { changeUsages, playerLimitsOf, replaceUsages, saveUsages } from './limit-usage.repository';
export { type PlayerLimits, sharesOf } from './limit-usage';
export { PlayerFilter } from './player.dto';
export { type Limit, LIMIT_KINDS, Player } from './player.entity';
export { PlayersModule } from './players.module';
export { claimPlayers, claimStakers, enrolPlayer, listPlayers } from './players.repository';
export { PlayersService } from './players.service';
export {
  capLeft,
  checkLimits,
  checkNotExcluded,
  checkPace,
  checkReality,
  checkSessionLoss,
  type Excludable,
  isExcluded,
  limitsLeft,
  paceEndOf,
} from './protection';
