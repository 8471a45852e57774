import { DECK, placeInDeck, type Shoe } from '../engine';
import {
  cardByPosition,
  repeatedShoes,
  runs,
  serialCorrelation,
  shoeToShoeCorrelation,
} from './shuffle-tests';
import { judgeTests, type TestResult } from './statistics';

const CONFIDENCE_PERCENT = 99;

export interface BatteryResult {
  shoes: number;
  decks: number;
  /** For the tests together: a fair shuffle fails at most one run in a hundred. */
  confidencePercent: number;
  tests: TestResult[];
  ok: boolean;
}

/** Deals out `shoes` whole shoes from `shuffle` and tests them. */
export function runBattery(shuffle: () => Shoe, decks: number, shoes: number): BatteryResult {
  const size = decks * DECK.length;
  const battery = [cardByPosition, serialCorrelation, shoeToShoeCorrelation, runs, repeatedShoes];
  const running = battery.map((start) => start(size, shoes));
  for (let dealt = 0; dealt < shoes; dealt++) {
    const draw = shuffle();
    const cards = new Uint8Array(size);
    for (let place = 0; place < size; place++) cards[place] = placeInDeck(draw());
    for (const test of running) test.add(cards);
  }
  const results = running.map((test) => test.result(shoes));
  const tests = judgeTests(results, 1 - CONFIDENCE_PERCENT / 100);
  const ok = tests.every((test) => test.ok);
  return { shoes, decks, confidencePercent: CONFIDENCE_PERCENT, tests, ok };
}
