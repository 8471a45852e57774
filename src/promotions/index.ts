export { checkFreeChips, remainingOf, whyUnusable } from './free-chips';
export { campaign, GrantFilter } from './grant.dto';
export { Grant, GRANT_MAC, PlayedChip } from './grant.entity';
export {
  closeChips,
  grantsOf,
  hasUsedChips,
  listGrants,
  playChips,
  returnChipsOf,
} from './grants.repository';
export { GrantsService } from './grants.service';
export { PromotionsModule } from './promotions.module';
