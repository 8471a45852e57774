export type { Hashes } from './hashes';
export {
  byLowestSeat,
  CLIENT_SEED_PATTERN,
  clientSeedsOf,
  commitmentTo,
  fromHex,
  HEX_32_PATTERN,
  type SeatSeed,
  seatSeedsOf,
  type Seeds,
  sentAmong,
  SERVER_SEED_BYTES,
  toHex,
} from './seeds';
export { shuffledShoe, wordsFrom } from './shuffle';
