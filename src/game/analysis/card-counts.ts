import { DECK, RANKS } from '../engine';
import { chiSquareTail, judgeTests, pearson, rounded, type TestResult } from './statistics';

/** The chi-square test needs about ten of each card. */
const MIN_CARDS = 10 * DECK.length;

const FALSE_ALARMS = 0.001;

/**
 * Compares the cards that were dealt with the cards that were expected. The cards so far decide how many more
 * are drawn. So each card is compared with what its shoe held at that moment, which no way of playing can bias.
 */
export class CardCounts {
  cards = 0;
  private readonly dealt = new Float64Array(DECK.length);
  private readonly due = new Float64Array(DECK.length);

  constructor(private readonly decks: number) {}

  /** One round's cards in the shoe's order, each as its place in a new deck. */
  add(cards: readonly number[]): void {
    // The chance that one given copy of a card is drawn, summed over the later draws.
    let later = 0;
    for (let position = cards.length - 1; position >= 0; position--) {
      const card = cards[position] as number;
      (this.dealt[card] as number) += 1;
      (this.due[card] as number) -= later;
      later += 1 / (this.decks * DECK.length - position);
    }
    for (let card = 0; card < DECK.length; card++) (this.due[card] as number) += this.decks * later;
    this.cards += cards.length;
  }

  /** Empty until there are enough cards. */
  tests(): TestResult[] {
    if (this.cards < MIN_CARDS) return [];
    const tests = [this.test('ranks', RANKS.length), this.test('cards', DECK.length)];
    return judgeTests(tests, FALSE_ALARMS);
  }

  private test(name: string, kinds: number): Omit<TestResult, 'ok'> {
    const byKind = (counts: Float64Array) =>
      Array.from({ length: kinds }, (_, kind) =>
        counts.reduce((sum, count, card) => (card % kinds === kind ? sum + count : sum), 0),
      );
    const due = byKind(this.due);
    const statistic = pearson(byKind(this.dealt), (kind) => due[kind] as number);
    return { name, statistic: rounded(statistic), pValue: chiSquareTail(statistic, kinds - 1) };
  }
}
