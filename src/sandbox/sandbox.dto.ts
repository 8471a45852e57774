import { ACTIONS, DECK, RULE_RANGES } from '../game/engine';
import { In, optional, orNull, Out } from '../infra/http';
import { list, object, oneOfGrowing, text } from '../infra/validation';
import { SCENARIO_NAMES } from './scenarios';

const card = text('AS');
const scenarioName = { ...text('split_aces'), known: SCENARIO_NAMES };
const actions = list(oneOfGrowing(ACTIONS));
const ACTIONS_TO_TAKE =
  'The actions that give the scenario, in order, on the player’s lowest seat. Every other seat must decline insurance and stand.';

const MAX_CARDS = RULE_RANGES.decks.max * DECK.length;

export class ShoeChoice {
  @In(
    list(card, { minItems: 0, maxItems: MAX_CARDS }),
    'The first cards, in the order of the deal. A card is a rank of `A 2 … 9 T J Q K`, then a suit of `S H D C`. An empty list cancels an earlier choice.',
    optional,
  )
  cards?: string[];
  @In(scenarioName, 'A scenario, in place of `cards`.', optional) scenario?: string;
}

export class NextShoe {
  @Out(list(card), 'The chosen cards. A scenario’s cards are given for one seat with a bet.')
  cards!: string[];
  @Out(actions, `${ACTIONS_TO_TAKE} Empty without a scenario.`) actions!: string[];
}

export class Scenario {
  @Out(scenarioName, 'Send this as `scenario`.') name!: string;
  @Out(text('Two aces are split, and win with 21 and 20.'), 'What happens, in English.')
  description!: string;
  @Out(actions, ACTIONS_TO_TAKE) actions!: string[];
  @Out(
    text('the game allows no split'),
    'Why this table cannot give the scenario. Null if the table can.',
    orNull,
  )
  obstacle!: string | null;
}

export class ScenarioList {
  @Out(list(object(Scenario)), 'All scenarios.') items!: Scenario[];
}
