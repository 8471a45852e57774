import { ApiSchema } from '@nestjs/swagger';
import { In, optional, Out } from '../platform/http/fields';
import { flag, integer, matching } from '../platform/http/kinds';
import { PageOf } from '../platform/http/paging';

export const ownCode = matching(/^[A-Z0-9]{3,10}$/, '3 to 10 of A-Z and 0-9', 'USDT');
const decimals = integer(0, 18, 6);

export class NewCurrency {
  @In(ownCode, 'Not one of ISO 4217, nor `FUN`.') code!: string;
  @In(decimals, 'How many of an amount’s digits are decimals. No amount is above 10^12.')
  decimals!: number;
  @In(flag, 'Reports list it as play money; false by default.', optional) playMoney?: boolean;
}

@ApiSchema({ name: 'Currency' })
export class CurrencyView {
  @Out(ownCode, 'The code.') code!: string;
  @Out(decimals, 'How many of an amount’s digits are decimals.') decimals!: number;
  @Out(flag, 'Reports list it as play money.') playMoney!: boolean;
}

export class CurrencyPage extends PageOf(CurrencyView) {}
