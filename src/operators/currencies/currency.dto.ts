import { ApiSchema } from '@nestjs/swagger';
import { In, optional, Out, PageOf } from '../../infra/http';
import { flag, integer, type Kind, matching } from '../../infra/validation';

export const ownCode = matching(/^[A-Z0-9]{3,10}$/, '3 to 10 of A-Z and 0-9', 'USDT');

/** No amount is above 10^12 minor units, so with more decimals the largest bet would be too small. */
const newDecimals: Kind = {
  ...integer(0, 9, 6),
  expected:
    'a whole number from 0 to 9. For a coin with more, make a smaller unit the currency, such as GWEI with 0 decimals in place of ETH with 18',
};

export class NewCurrency {
  @In(ownCode, 'The currency’s code. It must not be an ISO 4217 code or `FUN`.') code!: string;
  @In(newDecimals, 'How many of an amount’s digits are decimals.')
  decimals!: number;
  @In(flag, 'Whether reports list the currency as play money. The default is false.', optional)
  playMoney?: boolean;
}

@ApiSchema({ name: 'Currency' })
export class CurrencyView {
  @Out(ownCode, 'The code.') code!: string;
  @Out(integer(0, 18, 6), 'How many of an amount’s digits are decimals.') decimals!: number;
  @Out(flag, 'Whether reports list the currency as play money.') playMoney!: boolean;
}

export class CurrencyPage extends PageOf(CurrencyView) {}
