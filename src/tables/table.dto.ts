import { ApiSchema } from '@nestjs/swagger';
import { TABLE_MODES, type Terms } from '../evidence';
import { HAND_RESULTS, MAX_SEATS, type Rules } from '../game/engine';
import { MAX_AMOUNT } from '../infra/common';
import { AcceptsFieldsOf, In, optional, Out, PageOf, PageQuery } from '../infra/http';
import {
  amount,
  choice,
  currency,
  flag,
  gameId,
  integer,
  type Kind,
  large,
  list,
  matching,
  money,
  object,
  oneOfGrowing,
  reason,
  small,
  tableId,
} from '../infra/validation';
import { opening, type OpenOrClosed } from '../operators';
import { GREEN } from '../palette';
import { colour, NONE, themeId } from '../themes';
import { type Names, names } from './names';
import { odds, RuleChanges, RulesView } from './rules.dto';
import { SideBetAnalysisView } from './side-bet.dto';

export const SETTINGS = ['sound', 'effects', 'music', 'speed'];

const mode = choice('TableMode', TABLE_MODES);
const seats = integer(1, MAX_SEATS, 7);
const minBet = integer(1, MAX_AMOUNT, 100);
const maxBet = integer(1, MAX_AMOUNT, 50_000);
const setting = oneOfGrowing(SETTINGS);

const feltColour = colour();
const feltColourOrNone: Kind = {
  ...feltColour,
  ...matching(/^(#[0-9A-Fa-f]{6}|none)$/, `${feltColour.expected}, or ${NONE}`, GREEN),
};

class Adjustable {
  @In(
    names,
    'The name that players see, by language. The default is the game’s name. A change replaces all languages.',
    optional,
  )
  name?: Names;
  @In(
    feltColourOrNone,
    'The table’s own felt colour, which wins over a theme’s. The default is `none`: the theme’s colour, or green.',
    optional,
  )
  feltColour?: string;
  @In(themeId, 'The table’s theme. The default is `none`: the built-in look.', optional)
  themeId?: string;

  @In(
    integer(1, MAX_AMOUNT, 2),
    'Every bet and limit is a multiple of this amount. The default is the smallest step that keeps every payout whole.',
    optional,
  )
  betStep?: number;

  @In(
    list(amount, { minItems: 1, maxItems: 12 }),
    'Chips to offer. By default they follow the limits.',
    optional,
  )
  chips?: number[];

  @In(
    seats,
    'The most seats that one player may bet on. The default is all seats at a solo table, and 1 at a shared table.',
    optional,
  )
  maxSeatsPerPlayer?: number;

  @In(
    integer(1, 3600, 15),
    'The time from a shared round’s first bet to the deal. The default is 15.',
    optional,
  )
  bettingSeconds?: number;

  @In(
    integer(1, 30 * 86_400, 20),
    'The time for each decision. The default is a day at a solo table, and 20 at a shared table.',
    optional,
  )
  turnSeconds?: number;

  @In(integer(0, 3600), 'The least time between two bets of a player. The default is 0.', optional)
  minRoundSeconds?: number;

  @In(
    list(setting, { minItems: 0, maxItems: 16 }),
    'Settings to offer players. The default is all settings.',
    optional,
  )
  settings?: string[];

  @In(
    minBet,
    'The least side bet, if the game has side bets. The default for a new table is `minBet`.',
    optional,
  )
  minSideBet?: number;

  @In(
    maxBet,
    'The greatest side bet, if the game has side bets. By default a tenth of `maxBet`, and at least `minSideBet`. While it has that default value, lowering `maxBet` lowers it too.',
    optional,
  )
  maxSideBet?: number;
}

export class NewTable extends Adjustable {
  @In(tableId, 'The operator’s name for the table.') id!: string;
  @In(gameId, 'The game that it deals.') gameId!: string;
  @In(currency, 'The currency of its bets.') currency!: string;
  @In(minBet, 'The least first bet on a seat, in minor units.') minBet!: number;
  @In(maxBet, 'The greatest first bet on a seat, in minor units.') maxBet!: number;

  @In(
    mode,
    '`solo`, the default: each player has the table alone. `shared`: players sit together.',
    optional,
  )
  mode?: Terms['mode'];

  @In(seats, 'The number of seats. The default is the game’s `seats`.', optional) seats?: number;

  @In(reason, 'Why, for the auditor.', optional) reason?: string;
}

export class TableChange extends Adjustable {
  @In(minBet, 'The least first bet on a seat.', optional) minBet?: number;
  @In(maxBet, 'The greatest first bet on a seat.', optional) maxBet?: number;
  @In(opening, 'A closed table refuses new bets. Open rounds go on.', optional)
  status?: OpenOrClosed;
  @In(reason, 'Why, for the auditor.') reason!: string;
}

@ApiSchema({ name: 'Terms' })
export class TermsView implements Terms {
  @Out(mode, 'Whether players have the table alone or sit together.') mode!: Terms['mode'];
  @Out(small(7), 'Seats, numbered from 1 at the dealer’s left.') seats!: number;
  @Out(small(7), 'The most seats that one player may bet on.') maxSeatsPerPlayer!: number;
  @Out(minBet, 'The least first bet on a seat.') minBet!: number;
  @Out(maxBet, 'The greatest first bet on a seat.') maxBet!: number;
  @Out(integer(1, MAX_AMOUNT, 2), 'Every bet is a multiple of this amount.') betStep!: number;
  @Out(small(15), 'The time from a shared round’s first bet to the deal.') bettingSeconds!: number;
  @Out(small(86_400), 'The time for each decision.') turnSeconds!: number;
  @Out(small(0), 'The least time between two bets of a player.')
  minRoundSeconds!: number;
  @Out(minBet, 'The least side bet. Absent if the game has no side bets.', optional)
  minSideBet?: number;
  @Out(maxBet, 'The greatest side bet. Absent if the game has no side bets.', optional)
  maxSideBet?: number;
}

class PaytableLine {
  @Out(oneOfGrowing(['insurance', ...HAND_RESULTS]), 'What wins.') outcome!: string;
  @Out(odds, 'The odds, such as 3:2.') odds!: string;
}

@ApiSchema({ name: 'Table' })
export class TableView extends TermsView {
  @Out(tableId, 'The operator’s name for the table.') id!: string;
  @Out(names, 'The name that players see, by language. It always has each built-in language.')
  name!: Names;
  @Out(
    feltColour,
    'The table’s own felt colour, or green. In a session, the theme’s colour takes the place of green.',
  )
  feltColour!: string;
  @Out(themeId, 'The table’s theme, if it has one.', optional) themeId?: string;
  @Out(gameId, 'The game that it deals.') gameId!: string;
  @Out(currency, 'The currency of its bets.') currency!: string;
  @Out(small(2), 'How many of an amount’s digits are decimals.') currencyDecimals!: number;
  @Out(opening, '`open` takes new bets, and `closed` refuses them.') status!: OpenOrClosed;
  @Out(
    small(0),
    'The table’s own `minRoundSeconds`. It is present only while the policy sets a longer time.',
    optional,
  )
  ownMinRoundSeconds?: number;

  @Out(list(money), 'Chips to offer, lowest first.') chips!: number[];
  @Out(list(setting), 'Settings to offer players.') settings!: string[];
  @Out(object(RulesView), 'The game’s rules.') rules!: Rules;
  @Out(list(object(PaytableLine)), 'The odds of each win of the main game.')
  paytable!: PaytableLine[];
  @Out(list(object(SideBetAnalysisView)), 'The paytable and exact return of each side bet.')
  sideBets!: SideBetAnalysisView[];

  @Out(
    large(2_800_000),
    'The most that one round can pay to all of its players together, with their stakes included.',
  )
  maxPayout!: number;

  @Out(
    list(small(3)),
    'The seats that have no bet in the present round, and are not held for a player of the last round. Only a shared table in a list has this field. It is empty while the table or all play is closed.',
    optional,
  )
  freeSeats?: number[];

  @Out(
    flag,
    'The table and all play are open, and no shared hand is under way. Only a table in a list has this field.',
    optional,
  )
  takesBets?: boolean;
}

@AcceptsFieldsOf(TableView)
export class TableSetup extends NewTable {
  @In(tableId, 'The same as in the path.', optional) declare id: string;
  @In(opening, 'A closed table refuses new bets. A new table is open by default.', optional)
  status?: OpenOrClosed;
  @In(
    object(RuleChanges),
    'A table takes its rules from its game. Any other value is refused.',
    optional,
  )
  rules?: Partial<Rules>;
  @In(integer(0, 18, 2), 'It is refused unless the currency has this many decimals.', optional)
  currencyDecimals?: number;

  @In(
    integer(0, 3600),
    'If `minRoundSeconds` equals the policy’s, this is stored in its place.',
    optional,
  )
  ownMinRoundSeconds?: number;
}

export class TablePage extends PageOf(TableView) {}

export class TableSearch extends PageQuery {
  @In(gameId, 'Tables that deal this game.', optional) gameId?: string;
  @In(currency, 'Tables in this currency.', optional) currency?: string;
  @In(mode, 'Solo or shared tables.', optional) mode?: Terms['mode'];
  @In(opening, 'Tables with this status.', optional) status?: OpenOrClosed;
}
