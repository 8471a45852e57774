import { createCipheriv } from 'node:crypto';
import { runBattery } from '../../src/game/analysis/battery';
import { chiSquareTail, normalTails } from '../../src/game/analysis/statistics';
import { DECK } from '../../src/game/engine/card';
import { shoeFrom, shuffledShoe } from '../../src/game/fairness/shuffle';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';

const { imul } = Math;

/** A sound and repeatable source, so that only the fault under test can fail. */
function soundWords() {
  const cipher = createCipheriv('aes-128-ctr', Buffer.alloc(16, 7), Buffer.alloc(16));
  let bytes = Buffer.alloc(0);
  let offset = 0;
  return () => {
    if (offset === bytes.length) [bytes, offset] = [cipher.update(Buffer.alloc(65536)), 0];
    return bytes.readUInt32BE((offset += 4) - 4);
  };
}

function swapping(pick) {
  const words = soundWords();
  return () => {
    const cards = [...DECK];
    for (let k = 0; k < 51; k++) {
      const place = pick(words(), k);
      [cards[k], cards[place]] = [cards[place], cards[k]];
    }
    return () => cards.shift();
  };
}

const failures = (result) => result.tests.filter(({ ok }) => !ok).map(({ name }) => name);

describe('the battery', () => {
  it.each([1, 6])('passes the real shuffle of %i decks', (decks) => {
    let count = 0;
    const shuffle = () => {
      const serverSeed = nodeHashes.sha256(Buffer.from(`seed ${count++}`));
      return shuffledShoe(nodeHashes, { serverSeed, clientSeeds: [] }, decks);
    };
    expect(runBattery(shuffle, decks, 12_000 / decks)).toMatchObject({ ok: true });
  });

  it.each([
    ['a swap with any place', (word) => word % 52],
    ['a swap that is off by one', (word, k) => k + 1 + (word % (51 - k))],
    ['a swap that misses the last place', (word, k) => k + (word % (51 - k))],
    ['one byte modulo n', (word, k) => k + ((word & 255) % (52 - k))],
  ])('rejects %s', (_, pick) => {
    const result = runBattery(swapping(pick), 1, 20_000);
    expect(failures(result)).toContain('card_by_position');
    expect(result.ok).toBe(false);
  });

  it('rejects a 32-bit seed, by its repeats alone', () => {
    const seeds = soundWords();
    const mixed = (bits) => imul(bits ^ (bits >>> 16), 0x45d9f3b);
    const shuffle = () => {
      const seed = seeds();
      let counter = 0;
      return shoeFrom(() => mixed(mixed(mixed(mixed(mixed(++counter)) ^ seed))) >>> 0, 1);
    };
    expect(failures(runBattery(shuffle, 1, 200_000))).toEqual(['repeated_shoes']);
  });

  it('rejects cards that stay together, though each is as often in every place', () => {
    const words = soundWords();
    const cut = () => {
      let place = words() % 52;
      return () => DECK[place++ % 52];
    };
    expect(failures(runBattery(cut, 1, 1000))).toEqual(
      expect.arrayContaining(['serial_correlation', 'runs']),
    );
  });

  it('rejects a shoe that begins as the one before did', () => {
    const words = soundWords();
    let [shoes, shared] = [0, []];
    const shuffle = () => {
      if (shoes++ % 2 === 0) shared = [words(), words()];
      const first = [...shared];
      return shoeFrom(() => first.shift() ?? words(), 1);
    };
    expect(failures(runBattery(shuffle, 1, 5000))).toContain('shoe_to_shoe_correlation');
  });

  it('gives a fair shuffle statistics of the mean and spread that it assumes', () => {
    const words = soundWords();
    const results = Array.from({ length: 200 }, () => runBattery(() => shoeFrom(words, 1), 1, 260));
    const mean = (test, of) =>
      results.reduce((sum, { tests }) => sum + of(tests[test].statistic), 0) / results.length;
    expect(Math.abs(mean(0, (value) => value) - 51 * 51)).toBeLessThan(18);
    for (const test of [1, 2, 3]) {
      expect(Math.abs(mean(test, (z) => z))).toBeLessThan(0.25);
      expect(Math.abs(mean(test, (z) => z * z) - 1)).toBeLessThan(0.35);
    }
  });
});

it.each([
  [6.6349, 1, 0.01],
  [26.217, 12, 0.01],
  [77.386, 51, 0.01],
  [2, 2, Math.exp(-1)],
  [2601 - 2 / 3, 2601, 0.5],
  [1e9, 2601, 0],
])('finds the chi-square tail beyond %d with %i degrees', (statistic, degrees, tail) => {
  expect(chiSquareTail(statistic, degrees)).toBeCloseTo(tail, 5);
});

it('finds both tails of the normal distribution', () => {
  expect(normalTails(-1.959964)).toBeCloseTo(0.05, 6);
  expect(normalTails(0)).toBe(1);
});
