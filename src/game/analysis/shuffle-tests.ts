import { DECK } from '../engine';
import { chiSquareTail, normalTails, pearson, type TestResult } from './statistics';

const KINDS = DECK.length;

/** Takes whole shoes one at a time, each card as its place in a new deck. */
export interface ShuffleTest {
  add(shoe: Uint8Array): void;
  result(shoes: number): Omit<TestResult, 'ok'>;
}

export function cardByPosition(size: number): ShuffleTest {
  const counts = new Uint32Array(size * KINDS);
  return {
    add: (shoe) => shoe.forEach((card, place) => (counts[place * KINDS + card] as number)++),
    result(shoes) {
      // A shoe holds each card a fixed number of times. Without this factor fair shuffles fail.
      const statistic = (pearson(counts, () => shoes / KINDS) * (size - 1)) / size;
      const pValue = chiSquareTail(statistic, (size - 1) * (KINDS - 1));
      return { name: 'card_by_position', statistic, pValue };
    },
  };
}

/** Each card against the next. Mean and variance are the exact ones for a fair shuffle. */
export function serialCorrelation(size: number): ShuffleTest {
  const squares = powerSum(size, 2);
  const fourths = powerSum(size, 4);
  const mean = -squares / size;
  // Two products of neighbours are the same, share a card or share none.
  const same = (squares ** 2 - fourths) / size;
  const sharing = (2 * (2 * fourths - squares ** 2)) / (size * (size - 1));
  const apart = (3 * squares ** 2 - 6 * fourths) / (size * (size - 1));
  return normalTest('serial_correlation', mean, same + sharing + apart - mean ** 2, (shoe) =>
    sumOfProducts(shoe.subarray(1), shoe),
  );
}

/** Each card against the one in the same place of the shoe before. */
export function shoeToShoeCorrelation(size: number): ShuffleTest {
  let before: Uint8Array = Uint8Array.from({ length: size }, (_, place) => place % KINDS);
  return normalTest('shoe_to_shoe_correlation', 0, powerSum(size, 2) ** 2 / (size - 1), (shoe) => {
    const sum = sumOfProducts(shoe, before);
    before = shoe;
    return sum;
  });
}

/** Wald and Wolfowitz's test, on runs of cards from the same half of a new deck. */
export function runs(size: number): ShuffleTest {
  const isLow = (card: number | undefined) => (card as number) < KINDS / 2;
  const variance = (size * (size - 2)) / (4 * (size - 1));
  return normalTest('runs', size / 2 + 1, variance, (shoe) => {
    let count = 1;
    for (let i = 1; i < size; i++) count += Number(isLow(shoe[i]) !== isLow(shoe[i - 1]));
    return count;
  });
}

/** This is the only test that detects a seed with too few bits. Shoes are compared by a 64-bit fingerprint. */
export function repeatedShoes(_size: number, shoes: number): ShuffleTest {
  const halves = new Uint32Array(2 * shoes);
  let used = 0;
  return {
    add(shoe) {
      halves[used++] = fingerprint(shoe, 0x9e3779b1);
      halves[used++] = fingerprint(shoe, 0x85ebca6b);
    },
    result() {
      const fingerprints = new BigUint64Array(halves.buffer).sort();
      let statistic = 0;
      for (let i = 1; i < shoes; i++) statistic += Number(fingerprints[i] === fingerprints[i - 1]);
      const byChance = (shoes * (shoes - 1)) / 2 / 2 ** 64;
      return { name: 'repeated_shoes', statistic, pValue: byChance ** statistic };
    },
  };
}

function normalTest(
  name: string,
  mean: number,
  variance: number,
  score: (shoe: Uint8Array) => number,
): ShuffleTest {
  let excess = 0;
  return {
    add: (shoe) => (excess += score(shoe) - mean),
    result(shoes) {
      const statistic = excess / Math.sqrt(shoes * variance);
      return { name, statistic, pValue: normalTails(statistic) };
    },
  };
}

const centred = (card: number | undefined): number => (card as number) - (KINDS - 1) / 2;

const powerSum = (size: number, power: number): number =>
  (size / KINDS) * DECK.reduce((sum, _, card) => sum + centred(card) ** power, 0);

function sumOfProducts(cards: Uint8Array, others: Uint8Array): number {
  let sum = 0;
  for (let i = 0; i < cards.length; i++) sum += centred(cards[i]) * centred(others[i]);
  return sum;
}

function fingerprint(shoe: Uint8Array, multiplier: number): number {
  let bits = multiplier;
  for (const card of shoe) {
    bits = Math.imul(bits ^ card, multiplier);
    bits ^= bits >>> 15;
  }
  return bits;
}
