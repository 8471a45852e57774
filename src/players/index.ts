export { Exclusion } from './exclusions/exclusion.entity';
export { ExclusionsRepository } from './exclusions/exclusions.repository';
export { type Tally, TallyRow } from './limit-usage.entity';
export { changeTallies, saveTallies, talliedOf, TalliesRepository } from './limit-usage.repository';
export { sharesOf, type Tallied, talliesAt } from './limit-usage';
export { limitsAt } from './loosening';
export { type Limit, Player } from './player.entity';
export { PlayersModule } from './players.module';
export { claimStakers, PlayersRepository } from './players.repository';
export { PlayersService } from './players.service';
export {
  capLeft,
  checkLimits,
  checkNotExcluded,
  checkPace,
  checkReality,
  checkSessionLoss,
  type Excludable,
  limitsLeft,
} from './protection';
