import { ApiSchema } from '@nestjs/swagger';
import {
  HOLE_CARD_RULES,
  NO_CHARLIE,
  ODDS_PATTERN,
  RULE_RANGES,
  type Rules,
  SPLIT_ACES_RULES,
  SPLIT_BY_RULES,
} from '../game/engine';
import { In, optional, Out } from '../infra/http';
import { choice, flag, integer, type Kind, matching } from '../infra/validation';
import { sideBetRules } from './side-bet.dto';

const ranged = (rule: keyof typeof RULE_RANGES, example: number) =>
  integer(RULE_RANGES[rule].min, RULE_RANGES[rule].max, example);

const ODDS = 'odds such as 3:2, each side from 1 to 100';
export const odds = matching(new RegExp(`^${ODDS_PATTERN}$`), ODDS, '3:2');

const charlieCards = ranged('charlieCards', 6);
const CHARLIE =
  'A hand that reaches this many cards without busting stands. The hand wins even money, unless the dealer has a blackjack.';

type RuleFields = Record<keyof Rules, Parameters<typeof Out>>;

const FIELDS: RuleFields = {
  decks: [ranged('decks', 6), 'Decks in the shoe, which is shuffled before every round.'],
  holeCard: [
    choice('HoleCardRule', HOLE_CARD_RULES),
    '`none`: the dealer’s second card comes after the players have played. `peek`: it is dealt face down and checked for blackjack first.',
  ],
  dealerHitsSoft17: [flag, 'Whether the dealer draws on a soft 17.'],
  blackjackPays: [odds, 'The odds for a blackjack.'],
  spadeBlackjackPays: [
    matching(new RegExp(`^(none|${ODDS_PATTERN})$`), `none, or ${ODDS}`, 'none'),
    'The odds for a blackjack of the ace and jack of spades, or `none`.',
  ],
  doubleMin: [ranged('doubleMin', 9), 'The lowest two-card total that may double.'],
  doubleMax: [ranged('doubleMax', 15), 'The highest two-card total that may double.'],
  doubleAfterSplit: [flag, 'Whether a split hand may double.'],
  splitBy: [
    choice('SplitByRule', SPLIT_BY_RULES),
    '`rank` splits K K, but not K Q. `value` splits both.',
  ],
  maxHands: [ranged('maxHands', 2), 'The most hands that a seat may hold. 1 forbids splitting.'],
  splitAces: [
    choice('SplitAcesRule', SPLIT_ACES_RULES),
    '`play`: like any split hand. `one_card`: one card each. `resplit`: one card each, but a new pair may split again.',
  ],
  surrender: [
    flag,
    'Whether the player may give up a two-card hand, and lose half the bet. `holeCard` must be `peek`.',
  ],
  insurance: [flag, 'Whether insurance is offered under an ace.'],
  evenMoney: [flag, 'Whether a blackjack may take even money under an ace.'],
  sideBets: [sideBetRules, 'The side bets on offer. Absent in a game without any.', optional],
  charlieCards: [charlieCards, `${CHARLIE} Absent in a game without this rule.`, optional],
};

const charlieCardsOrNone: Kind = {
  schema: { ...charlieCards.schema, minimum: NO_CHARLIE },
  expected: `${charlieCards.expected}, or ${NO_CHARLIE} to remove the rule`,
  holds: (value) => value === NO_CHARLIE || charlieCards.holds(value),
};

const CHANGES: RuleFields = {
  ...FIELDS,
  charlieCards: [charlieCardsOrNone, `${CHARLIE} Give ${charlieCardsOrNone.expected}.`],
};

const withRules =
  (fields: RuleFields, declare: typeof Out): ClassDecorator =>
  (target) => {
    for (const [rule, field] of Object.entries(fields)) {
      declare(...field)(target.prototype as object, rule);
    }
  };

@ApiSchema({ name: 'Rules' })
@withRules(FIELDS, Out)
export class RulesView {}

@withRules(CHANGES, (kind, description) => In(kind, description, optional))
export class RuleChanges {}
