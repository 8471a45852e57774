import { orNull, Out } from '../infra/http';
import { currency, large, list, money, object } from '../infra/validation';
import { campaign } from '../promotions';
import { MoneyReport, sumFieldsOf } from './report.dto';

export class CampaignChips {
  @Out(campaign, 'Null for the grants that have no campaign.', orNull) campaign!: string | null;
  @Out(currency, 'The currency of the amounts.') currency!: string;
  @Out(large(5000), 'The chips that were granted in the period.') granted!: number;
  @Out(money, 'The value of those chips.') grantedValue!: number;
  @Out(
    large(3200),
    'The chips that were won or lost in rounds that ended in the period. A chip that returned is not counted.',
  )
  used!: number;
  @Out(money, 'The value of those chips.') usedValue!: number;
  @Out(large(1500), 'The unused chips of the grants that expired in the period.') expired!: number;
  @Out(large(0), 'The unused chips of the grants that were cancelled in the period.')
  cancelled!: number;
  @Out(money, 'The cash that the used chips won.') cost!: number;
}

export const CHIP_SUMS = sumFieldsOf(CampaignChips).filter((field) => field !== 'campaign');

export class FreeChipsReport extends MoneyReport {
  @Out(list(object(CampaignChips)), 'Real money, by campaign and currency.') real!: CampaignChips[];
  @Out(list(object(CampaignChips)), 'Play money.') play!: CampaignChips[];
}
