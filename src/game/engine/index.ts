export {
  type Card,
  DECK,
  isAce,
  placeInDeck,
  pointsOf,
  rankOf,
  RANKS,
  type Shoe,
  suitOf,
  SUITS,
} from './card';
export { EVENT_TYPES, type EventOf, type GameEvent } from './events';
export { type FeltView, viewOfFelt } from './felt-view';
export { applyEvent, emptyFelt, type Felt, feltAfter, handAt, seatAt } from './felt';
export { type Fields, isObject } from './fields';
export { BUILT_IN_GAMES, builtInGame, type Game, SIDE_BETS_DEMO } from './games';
export { isBlackjack, isBust, totalOf } from './hand';
export {
  type Action,
  ACTIONS,
  costOf,
  dealerDraws,
  handActions,
  insuranceActions,
} from './options';
export { HAND_RESULTS, type HandResult, payoutOf, paytableOf, smallestBetStep } from './paytable';
export { replayCommands } from './replay';
export { IllegalCommand, Round, ROUND_STATUSES, type RoundStatus } from './round';
export {
  BASIC_DOMAINS,
  basicContradictionsIn,
  contradictionsIn,
  type Domain,
  malformedRules,
  ODDS_PATTERN,
  RULE_DOMAINS,
  RULE_RANGES,
  type RuleFault,
  SIDE_BET_ODDS,
  SIDE_BETS_DOMAIN,
} from './rule-checks';
export {
  changedRules,
  HOLE_CARD_RULES,
  MAX_SEATS,
  type Rules,
  shoeSuffices,
  sideBetIn,
  SPLIT_ACES_RULES,
  SPLIT_BY_RULES,
} from './rules';
export { blackjackOutcome, settlementOf, sideBetDecisionsOf } from './settlement';
export {
  linesOfKind,
  SIDE_BET_KINDS,
  SIDE_BET_LINES,
  SIDE_BET_OUTCOMES,
  type SideBetKind,
  type SideBetLine,
  sideBetOutcomeOf,
  sideBetPayoutOf,
  type SideBetRule,
  topOddsOf,
  USUAL_SIDE_BETS,
} from './side-bets';
export { handTurn, insuranceTurn, type Option, optionFor, timeoutAction, type Turn } from './turn';
export {
  betsOn,
  isBet,
  isMainGame,
  isStake,
  MAIN_GAME_WAGERS,
  type SeatBet,
  stakeOf,
  sumWagers,
  type Wager,
  wagerLinesOf,
  type WagerTotals,
  wagerTotalsOf,
} from './wagers';
