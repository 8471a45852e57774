export {
  COLOUR_NAMES,
  type Colours,
  describePair,
  findUnreadable,
  GREEN,
  paletteOf,
  printFor,
} from './palette';
