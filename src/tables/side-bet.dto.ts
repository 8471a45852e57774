import { ApiSchema } from '@nestjs/swagger';
import {
  linesOfKind,
  SIDE_BET_KINDS,
  SIDE_BET_LINES,
  SIDE_BET_ODDS,
  USUAL_SIDE_BETS,
} from '../game/engine';
import { In, Out } from '../infra/http';
import {
  anyObject,
  integer,
  type Kind,
  line,
  list,
  object,
  oneOfGrowing,
  real,
  small,
} from '../infra/validation';

/** Any name passes here, so that a later refusal can list the game's side bets. */
export const sideBetKind: Kind = { ...line(64, 'pair'), known: SIDE_BET_KINDS };

/** This allows more items than there are side bets, so that a repeated side bet is refused by name. */
export const SIDE_BET_LIST_SIZE = { minItems: 0, maxItems: 16 };

const pays: Kind = {
  ...anyObject,
  schema: {
    type: 'object',
    additionalProperties: integer(SIDE_BET_ODDS.min, SIDE_BET_ODDS.max).schema,
    example: USUAL_SIDE_BETS[0]?.pays,
  },
};

const LINES = SIDE_BET_KINDS.map((kind) => `for \`${kind}\`, ${linesOfKind(kind).join(', ')}`);

@ApiSchema({ name: 'SideBetRule' })
class SideBetRuleView {
  @In(sideBetKind, 'What is bet on.') kind!: string;
  @In(pays, `The odds of each line. 25 means 25:1. The lines are: ${LINES.join('; ')}.`)
  pays!: Record<string, number>;
}

export const sideBetRules = list(object(SideBetRuleView), SIDE_BET_LIST_SIZE);

class SideBetLine {
  @Out(oneOfGrowing(SIDE_BET_LINES), 'What wins.') outcome!: string;
  @Out(small(25), 'The odds. 25 means 25:1.') pays!: number;
  @Out(real(1.6077), 'The chance that a deal is paid by this line.') chancePercent!: number;
}

@ApiSchema({ name: 'SideBetAnalysis' })
export class SideBetAnalysisView {
  @Out(sideBetKind, 'What is bet on.') kind!: string;
  @Out(real(6.1093), 'The house edge. It is negative when the side bet favours the player.')
  houseEdgePercent!: number;
  @Out(real(93.8907), 'The side bet’s exact return.') rtpPercent!: number;
  @Out(real(3.9), 'The standard deviation of one bet’s result, in stakes.')
  standardDeviation!: number;
  @Out(
    list(object(SideBetLine)),
    'The lines that this shoe can deal. Only the first line that fits is paid.',
  )
  lines!: SideBetLine[];
}
