import { ApiSchema } from '@nestjs/swagger';
import { DEVIATION_METHODS, STRATEGY_HANDS } from '../game/analysis';
import { ACTIONS, MAX_SEATS, type Rules, type SideBetRule } from '../game/engine';
import { AcceptsFieldsOf, In, optional, Out, PageOf } from '../infra/http';
import {
  flag,
  gameId,
  integer,
  line,
  list,
  object,
  oneOfGrowing,
  real,
  slug,
  small,
} from '../infra/validation';
import { type Names, names } from './names';
import { RuleChanges, RulesView } from './rules.dto';
import { SideBetAnalysisView, sideBetRules } from './side-bet.dto';

const name = line(200, 'Black Jack');

export class NewGame {
  @In(slug('six-to-five'), 'The operator’s name for the game.') id!: string;
  @In(name, 'The name that players see. The default is the id.', optional) name?: string;
  @In(gameId, 'The game to start from. The default is `six-deck`.', optional) basedOn?: string;
  @In(
    object(RuleChanges),
    'The rules that differ from `basedOn`. Needed unless `sideBets` is given.',
    optional,
  )
  rules?: Partial<Rules>;

  @In(
    sideBetRules,
    'The side bets to offer, in place of those of `basedOn`. They become `rules.sideBets`.',
    optional,
  )
  sideBets?: SideBetRule[];

  @In(flag, 'Accept rules under which the best play, or a side bet, beats the house.', optional)
  allowPlayerAdvantage?: boolean;

  @In(
    integer(1, MAX_SEATS, 7),
    'How many seats its tables have by default. The default is that of `basedOn`.',
    optional,
  )
  seats?: number;
}

@ApiSchema({ name: 'Game' })
export class GameView {
  @Out(gameId, 'The game.') id!: string;
  @Out(name, 'The name that players see.') name!: string;
  @Out(names, 'The name in each built-in language. Only built-in games have translated names.')
  names!: Names;
  @Out(object(RulesView), 'Its rules, which never change.') rules!: Rules;
  @Out(sideBetRules, 'The same as `rules.sideBets`, or empty.') sideBets!: SideBetRule[];
  @Out(small(7), 'How many seats its tables have by default.') seats!: number;
}

@AcceptsFieldsOf(GameView)
export class GameSetup extends NewGame {
  @In(slug('six-to-five'), 'The same as in the path.', optional) declare id: string;
}

export class GamePage extends PageOf(GameView) {}

class CardCountPlay {
  @Out(small(4), 'The number of cards in the hand.') cards!: number;
  @Out(oneOfGrowing(ACTIONS), 'The best play with exactly that many cards.') action!: string;
}

class StrategyCell {
  @Out(
    oneOfGrowing(STRATEGY_HANDS),
    'The kind of hand. Use `pair` only while the hand may be split.',
  )
  hand!: string;
  @Out(small(16), 'The hand’s total. For a pair, this is the value of one card, and an ace is 11.')
  value!: number;
  @Out(small(10), 'The dealer’s up card, from 2 to 11.') upCard!: number;
  @Out(oneOfGrowing(ACTIONS), 'The best play.') action!: string;
  @Out(oneOfGrowing(ACTIONS), 'The best play when `action` is not offered.') fallback!: string;

  @Out(
    list(object(CardCountPlay)),
    'Only in a game with `charlieCards`. If the hand’s number of cards is listed here, use that play instead.',
    optional,
  )
  byCardCount?: CardCountPlay[];
}

@ApiSchema({ name: 'Analysis' })
export class AnalysisView {
  @Out(
    real(0.4673),
    'The house edge on the first bet. It is negative when the game favours the player.',
  )
  houseEdgePercent!: number;
  @Out(real(99.5327), 'The return on the first bet.') rtpPercent!: number;
  @Out(real(99.5759), 'The return on all stakes, including doubles and splits.')
  rtpOfAllStakesPercent!: number;
  @Out(real(1.1154), 'The standard deviation of one round’s result, in first bets.')
  standardDeviation!: number;

  @Out(
    oneOfGrowing(DEVIATION_METHODS),
    'The deviation may come partly from a seeded simulation. The other figures are exact.',
  )
  standardDeviationMethod!: string;

  @Out(
    real(51.5),
    'The casino’s expected loss on a free chip, as a percentage of the chip’s value. It assumes the best play for a chip, and that a pushed chip is played again.',
  )
  freeChipCostPercent!: number;

  @Out(list(object(StrategyCell)), 'The basic-strategy chart.') strategy!: StrategyCell[];

  @Out(
    list(object(SideBetAnalysisView)),
    'One for each side bet. The other figures leave side bets out.',
  )
  sideBets!: SideBetAnalysisView[];
}
