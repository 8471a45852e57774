import fc from 'fast-check';
import { addTap, mayPress, PAUSE_MS } from '../../src/web/play/model/tap-run';

const STAKES = ['rebet', 'rebet_double', 'deal', 'double', 'split', 'insure'];
const boxAt = (left) => ({ left, right: left + 70, top: 0, bottom: 70 });
const tapOn = (id, time, x, y, left = 0) => ({
  x,
  y,
  time,
  control: id && { id, box: boxAt(left) },
});

/** Whatever the delays are, they only decide what lies under each tap, and whether it is ready. */
const steadyTaps = fc.array(
  fc.record({
    id: fc.constantFrom(...STAKES, 'stand', null),
    isReady: fc.boolean(),
    gap: fc.integer({ min: 1, max: 1600 }),
    x: fc.integer({ min: 25, max: 45 }),
    y: fc.integer({ min: 25, max: 45 }),
  }),
  { minLength: 1, maxLength: 40, size: 'max' },
);

function play(taps) {
  let [run, time] = [null, 0];
  const staked = [];
  for (const { id, isReady, gap, x, y } of taps) {
    run = addTap(run, tapOn(id, (time += gap), x, y));
    if (!isReady || !STAKES.includes(id) || !mayPress(run, id, true)) continue;
    staked.push(id);
    run = { ...run, hasPressed: true };
  }
  return { run, time, staked };
}

const check = (...parts) => fc.assert(fc.property(...parts), { seed: 32, numRuns: 500 });

it('stakes only by the button on which steady taps began, and only once unless that is Rebet', () =>
  check(steadyTaps, (taps) => {
    const first = taps[0].id;
    const meant = taps.filter(({ id, isReady }) => id === first && isReady && STAKES.includes(id));
    expect(play(taps).staked).toEqual(meant.slice(0, first === 'rebet' ? 40 : 1).map(() => first));
  }));

it('takes the first tap after a pause, and the first tap on a button beside the place', () =>
  check(steadyTaps, fc.constantFrom(...STAKES), (taps, id) => {
    const { run, time } = play(taps);
    for (const tap of [tapOn(id, time + PAUSE_MS, 35, 35), tapOn(id, time + 1, 105, 35, 71)])
      expect(mayPress(addTap(run, tap), id, true)).toBe(true);
  }));

it('keeps a run whose taps stray across one button', () => {
  const run = addTap(addTap(null, tapOn('rebet', 0, 5, 5)), tapOn('double', 500, 65, 65));
  expect(mayPress(run, 'double', true)).toBe(false);
});
