export type Pair = readonly [number, number];

/** What a pair of items is worth, in either order. */
export type PairWorth = (first: number, second: number) => number;

/** New pairs that take the place of some chosen pairs, and are one more. */
interface Exchange {
  gain: number;
  added: Pair[];
  /** A bit for each chosen pair that is given up. */
  removed: number;
}

const NO_EXCHANGE: Exchange = { gain: -Infinity, added: [], removed: 0 };

/**
 * Chooses `count` pairs with the greatest total worth, using each item at most as often as `supply` says.
 * This is a maximum-weight matching: the best augmenting path turns the best n pairs into the best n + 1.
 */
export function findBestPairs(supply: readonly number[], count: number, worth: PairWorth): Pair[] {
  const left = [...supply];
  let [pairs, lastGain]: [Pair[], number] = [[], Infinity];
  while (pairs.length < count) {
    // Gains never grow, so a free pair that repeats the last gain needs no search.
    const free = findExchange(left, [], worth);
    const best = free.gain === lastGain ? free : findExchange(left, pairs, worth);
    pairs = [...pairs.filter((_, index) => !(best.removed & (1 << index))), ...best.added];
    const used = pairs.flat();
    supply.forEach(
      (copies, item) => (left[item] = copies - used.filter((each) => each === item).length),
    );
    if (best === NO_EXCHANGE) throw new RangeError('the supply is too small');
    lastGain = best.gain;
  }
  return pairs;
}

function findExchange(left: readonly number[], pairs: Pair[], worth: PairWorth): Exchange {
  const free = left.flatMap((copies, item) => (copies > 0 ? item : []));
  const byWorthWith = (item: number) => free.toSorted((a, b) => worth(item, b) - worth(item, a));
  // A path has two free ends, so one of an item's two best free partners is always available.
  const starts = new Set(pairs.flat().flatMap((item) => byWorthWith(item).slice(0, 2)));
  let best = NO_EXCHANGE;
  for (const start of free) {
    const ends = left[start] === 1 ? free.filter((item) => item !== start) : free;
    const found = findPath(start, ends, starts.has(start) ? pairs : [], worth);
    if (found.gain > best.gain) best = found;
  }
  return best;
}

/** Pairs `start` with one of `ends`, or with half of a chosen pair, whose other half then needs a partner. */
function findPath(start: number, ends: number[], pairs: Pair[], worth: PairWorth): Exchange {
  const known = new Map<number, Exchange>();
  function pairOff(item: number, removed: number): Exchange {
    const key = (item << pairs.length) | removed;
    let best = known.get(key) ?? NO_EXCHANGE;
    if (known.has(key)) return best;
    for (const end of ends) {
      const gain = worth(item, end);
      if (gain > best.gain) best = { gain, added: [[item, end]], removed };
    }
    for (const [index, [a, b]] of pairs.entries()) {
      if (removed & (1 << index)) continue;
      for (const taken of a === b ? [a] : [a, b]) {
        const rest = pairOff(a + b - taken, removed | (1 << index));
        const gain = worth(item, taken) - worth(a, b) + rest.gain;
        if (gain > best.gain) best = { ...rest, gain, added: [[item, taken], ...rest.added] };
      }
    }
    known.set(key, best);
    return best;
  }
  return pairOff(start, 0);
}
