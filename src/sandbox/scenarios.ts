import {
  type Action,
  type Card,
  DECK,
  linesOfKind,
  pointsOf,
  type Rank,
  RANKS,
  type Rules,
  SIDE_BET_KINDS,
  type SideBetCards,
  sideBetIn,
  type SideBetKind,
  type SideBetLine,
  topOddsOf,
} from '../game/engine';

/** One seat's hand against the dealer. Cards are separated by spaces. */
interface Script {
  /** The seat's two cards, and then the cards that its actions draw. */
  hand: string;
  /** The up card, and then the dealer's other cards. */
  dealer: string;
  actions: Action[];
}

interface Definition {
  description: string;
  /** Gives the script for these rules, or else the reason why they cannot give the scenario. */
  script(rules: Rules): Script | string;
}

const stands = (hand: string, dealer: string): Script => ({ hand, dealer, actions: ['stand'] });

/** A dealer who peeks and has a blackjack ends the round before the hand is played. */
const standUnlessPeeked = ({ holeCard }: Rules): Action[] => (holeCard === 'peek' ? [] : ['stand']);

const NO_INSURANCE = 'the game has no insurance';
const NO_SPLIT = 'the game allows no split';

/** The two cards add up to the allowed total that is nearest to 11, and the dealer busts. */
function double({ doubleMin, doubleMax }: Rules): Script {
  const total = Math.min(Math.max(11, doubleMin), doubleMax);
  const [first, second, drawn] = [
    Math.floor(total / 2),
    Math.ceil(total / 2),
    Math.min(10, 21 - total),
  ].map((points) => RANKS[points - 1] as Rank) as [Rank, Rank, Rank];
  return { hand: `${first}S ${second}H ${drawn}D`, dealer: '6C KC 9C', actions: ['double'] };
}

function charlie({ charlieCards }: Rules): Script | string {
  if (!charlieCards) return 'the game has no Charlie rule';
  const hand = ['2S', '3H', '2H', '2D', '2C', '3S', '3D', '3C'].slice(0, charlieCards);
  return { hand: hand.join(' '), dealer: '9D KC', actions: hand.slice(2).map(() => 'hit') };
}

/** For each line, the seat's two cards and the up card. A card repeats only where the line needs that. */
const WINNING_CARDS: Record<SideBetLine, SideBetCards> = {
  identical: ['9H', '9H', '7C'],
  sameColour: ['9H', '9D', '7C'],
  mixed: ['9H', '9S', '7C'],
  suitedTrips: ['9H', '9H', '9H'],
  straightFlush: ['9H', 'TH', '8H'],
  trips: ['9H', '9S', '9D'],
  straight: ['9H', 'TS', '8D'],
  flush: ['9H', 'KH', '7H'],
};

const topPrize = (kind: SideBetKind): Definition => ({
  description: `The side bet ${kind} wins its highest odds. Place that side bet with the bet.`,
  script(rules) {
    const rule = sideBetIn(rules, kind);
    if (!rule) return `the game has no side bet ${kind}`;
    const line = linesOfKind(kind).find(
      (each) => rule.pays[each] === topOddsOf(rule),
    ) as SideBetLine;
    const [first, second, upCard] = WINNING_CARDS[line];
    const copies = WINNING_CARDS[line].filter((card) => card === first).length;
    if (copies > rules.decks)
      return `its top prize, ${line}, needs ${copies} decks, and the game has ${rules.decks}`;
    return stands(`${first} ${second}`, `${upCard} KC`);
  },
});

export const VOID_SCENARIO = 'void';

const DEFINITIONS: Record<string, Definition> = {
  win: { description: '19 beats the dealer’s 17.', script: () => stands('TH 9S', '7D KC') },
  lose: { description: '17 loses to the dealer’s 19.', script: () => stands('TH 7S', '9D KC') },
  push: { description: 'Both have 19.', script: () => stands('TH 9S', '9D KC') },
  bust: {
    description: '16 takes a queen.',
    script: () => ({ hand: 'TH 6S QD', dealer: '7D KC', actions: ['hit'] }),
  },
  blackjack: {
    description: 'A blackjack wins.',
    script: () => ({ hand: 'AH KS', dealer: '9D 8C', actions: [] }),
  },
  spade_blackjack: {
    description: 'The ace and jack of spades win the bonus.',
    script: ({ spadeBlackjackPays }) =>
      spadeBlackjackPays === 'none'
        ? 'the game has no spade bonus'
        : { hand: 'AS JS', dealer: '9D 8C', actions: [] },
  },
  even_money: {
    description: 'A blackjack takes even money against an ace.',
    script: ({ evenMoney }) =>
      evenMoney
        ? { hand: 'AH KS', dealer: 'AD 8C', actions: ['even_money'] }
        : 'the game has no even money',
  },
  surrender: {
    description: '16 surrenders against a king.',
    script: ({ surrender }) =>
      surrender
        ? { hand: 'TH 6S', dealer: 'KD 9C', actions: ['surrender'] }
        : 'the game has no surrender',
  },
  charlie: { description: 'The hand takes enough small cards for a Charlie.', script: charlie },
  [VOID_SCENARIO]: {
    description: 'The sandbox voids the round within two seconds of the deal.',
    script: () => ({ hand: 'TH 6S', dealer: '7D KC', actions: [] }),
  },
  dealer_bust: {
    description: '18 wins, because the dealer busts.',
    script: () => stands('TH 8S', '6D KC 9H'),
  },
  dealer_blackjack: {
    description: '19 loses to a blackjack under a king.',
    script: (rules) => ({ hand: 'TH 9S', dealer: 'KD AC', actions: standUnlessPeeked(rules) }),
  },
  double: { description: 'A doubled hand wins.', script: double },
  split: {
    description: 'Two eights are split. The first hand wins, and the second loses.',
    script: ({ maxHands }) =>
      maxHands > 1
        ? { hand: '8S 8H TD 7S', dealer: '7D KC', actions: ['split', 'stand', 'stand'] }
        : NO_SPLIT,
  },
  split_aces: {
    description: 'Two aces are split, and win with 21 and 20.',
    script: ({ maxHands, splitAces }) =>
      maxHands > 1
        ? {
            hand: 'AS AH KD 9S',
            dealer: '7D KC',
            actions: splitAces === 'play' ? ['split', 'stand'] : ['split'],
          }
        : NO_SPLIT,
  },
  insurance_won: {
    description: 'The dealer has a blackjack, so insurance pays.',
    script: (rules) =>
      rules.insurance
        ? { hand: 'TH 9S', dealer: 'AD KC', actions: ['insure', ...standUnlessPeeked(rules)] }
        : NO_INSURANCE,
  },
  insurance_lost: {
    description: 'The dealer has no blackjack, so insurance is lost. The hand wins.',
    script: ({ insurance }) =>
      insurance ? { hand: 'TH KS', dealer: 'AD 8C', actions: ['insure', 'stand'] } : NO_INSURANCE,
  },
  ...Object.fromEntries(SIDE_BET_KINDS.map((kind) => [`${kind}_top_prize`, topPrize(kind)])),
};

export const SCENARIO_NAMES = Object.keys(DEFINITIONS);

export interface ScenarioPlan {
  name: string;
  description: string;
  /** Why the rules cannot give the scenario. Null if they can. */
  obstacle: string | null;
  actions: Action[];
  /** The shoe's first cards when `seats` seats have a bet, and the scenario's seat is at `place` among them. */
  cardsFor: (seats: number, place: number) => Card[];
}

export const scenariosUnder = (rules: Rules): ScenarioPlan[] =>
  Object.entries(DEFINITIONS).map(([name, definition]) => {
    const [{ description }, script] = [definition, definition.script(rules)];
    if (typeof script === 'string')
      return { name, description, obstacle: script, actions: [], cardsFor: () => [] };
    const cardsFor = (seats: number, place: number) => layOut(script, rules, seats, place);
    return { name, description, obstacle: null, actions: script.actions, cardsFor };
  });

/** Any two of these make 18 or more, and one deck has enough of them for six seats and a script. */
const HIGH_CARDS = DECK.filter((card) => pointsOf(card) >= 9);

/** Puts the script's cards in the order of the deal. Each other seat gets a hand to stand on. */
function layOut(script: Script, { holeCard }: Rules, seats: number, place: number): Card[] {
  const [hand, dealer] = [script.hand.split(' ') as Card[], script.dealer.split(' ') as Card[]];
  const spare = HIGH_CARDS.filter((card) => !hand.includes(card) && !dealer.includes(card));
  const oneEach = () =>
    Array.from({ length: seats }, (_, seat) => (seat === place ? hand : spare).shift() as Card);
  const deal = [
    ...oneEach(),
    ...dealer.splice(0, 1),
    ...oneEach(),
    ...dealer.splice(0, holeCard === 'peek' ? 1 : 0),
  ];
  return [...deal, ...hand, ...dealer];
}
