import type { Rules } from './rules';
import { USUAL_SIDE_BETS } from './side-bets';

export interface Game {
  id: string;
  name: string;
  /** The name in other languages. The translations are machine-made. */
  translations?: Record<string, string>;
  rules: Rules;
  /** How many seats its tables have unless they say otherwise. */
  seats: number;
}

export const sixDeck: Rules = {
  decks: 6,
  holeCard: 'none',
  dealerHitsSoft17: false,
  blackjackPays: '3:2',
  spadeBlackjackPays: 'none',
  doubleMin: 9,
  doubleMax: 15,
  doubleAfterSplit: true,
  splitBy: 'rank',
  maxHands: 2,
  splitAces: 'play',
  surrender: false,
  insurance: true,
  evenMoney: false,
};

export const singleDeck: Rules = {
  decks: 1,
  holeCard: 'peek',
  dealerHitsSoft17: true,
  blackjackPays: '3:2',
  spadeBlackjackPays: 'none',
  doubleMin: 10,
  doubleMax: 11,
  doubleAfterSplit: false,
  splitBy: 'value',
  maxHands: 2,
  splitAces: 'one_card',
  surrender: false,
  insurance: true,
  evenMoney: true,
};

/** Split aces get one card here, or the bonus would give the player the edge. */
export const spadeBonus: Rules = { ...sixDeck, spadeBlackjackPays: '10:1', splitAces: 'one_card' };

export const BUILT_IN_GAMES: readonly Game[] = [
  {
    id: 'six-deck',
    name: 'Black Jack',
    translations: { de: 'Black Jack', es: 'Blackjack', it: 'Black Jack', nb: 'Blackjack' },
    rules: sixDeck,
    seats: 7,
  },
  {
    id: 'single-deck',
    name: 'Single Deck Blackjack',
    translations: {
      de: 'Blackjack mit einem Deck',
      es: 'Blackjack de una baraja',
      it: 'Blackjack a un mazzo',
      nb: 'Blackjack med én kortstokk',
    },
    rules: singleDeck,
    seats: 1,
  },
  {
    id: 'spade-bonus',
    name: 'Black Jack with the spade bonus',
    translations: {
      de: 'Black Jack mit Pik-Bonus',
      es: 'Blackjack con bono de picas',
      it: 'Black Jack con il bonus di picche',
      nb: 'Blackjack med bonus i spar',
    },
    rules: spadeBonus,
    seats: 7,
  },
];

/** This game is only for the demo, because a new built-in game could take an id that an operator has already used. */
export const SIDE_BETS_DEMO: Game = {
  id: 'side-bets',
  name: 'Black Jack with side bets',
  translations: {
    de: 'Black Jack mit Nebenwetten',
    es: 'Blackjack con apuestas paralelas',
    it: 'Black Jack con puntate laterali',
    nb: 'Blackjack med sideinnsatser',
  },
  rules: { ...sixDeck, sideBets: USUAL_SIDE_BETS },
  seats: 7,
};

export const builtInGame = (id: string): Game | undefined =>
  BUILT_IN_GAMES.find((game) => game.id === id);
