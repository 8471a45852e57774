import fc from 'fast-check';
import { findUnreadable } from '../../src/palette/palette';

const colour = fc
  .integer({ min: 0, max: 0xffffff })
  .map((value) => `#${value.toString(16).padStart(6, '0')}`);

it('chooses readable colours for any background', () =>
  fc.assert(
    fc.property(colour, (background) => void expect(findUnreadable({ background })).toEqual([])),
    { seed: 1, numRuns: 1000, examples: [['#1565c0'], ['#b71c1c'], ['#757575']] },
  ));
