import type { Hashes } from './hashes';

export const SERVER_SEED_BYTES = 32;
export const CLIENT_SEED_PATTERN = /^[A-Za-z0-9_-]{1,64}$/;

/** A server seed or its hash: 32 bytes in lower-case hex. */
export const HEX_32_PATTERN = /^[0-9a-f]{64}$/;

export interface Seeds {
  serverSeed: Uint8Array;
  clientSeeds: readonly string[];
}

interface SeededPlayer {
  seats: readonly number[];
  clientSeed: string | null;
}

/** What is published before the bet. */
export const commitmentTo = (hashes: Hashes, serverSeed: Uint8Array): string =>
  toHex(hashes.sha256(serverSeed));

export const byLowestSeat = (a: Pick<SeededPlayer, 'seats'>, b: typeof a): number =>
  Math.min(...a.seats) - Math.min(...b.seats);

/** A player's client seed, under their lowest seat. */
export interface SeatSeed {
  seat: number;
  clientSeed: string | null;
}

export const seatSeedsOf = (players: readonly SeededPlayer[]): SeatSeed[] =>
  players
    .toSorted(byLowestSeat)
    .map(({ seats, clientSeed }) => ({ seat: Math.min(...seats), clientSeed }));

export const sentAmong = (seeds: readonly Pick<SeatSeed, 'clientSeed'>[]): string[] =>
  seeds.flatMap(({ clientSeed }) => clientSeed ?? []);

export const clientSeedsOf = (players: readonly SeededPlayer[]): string[] =>
  sentAmong(players.toSorted(byLowestSeat));

const HEX_PAIRS = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

export function toHex(bytes: Uint8Array): string {
  let hex = '';
  for (const byte of bytes) hex += HEX_PAIRS[byte] as string;
  return hex;
}

export function fromHex(hex: string): Uint8Array {
  const bytes = new Uint8Array(hex.length >> 1);
  for (let i = 0; i < bytes.length; i++) bytes[i] = parseInt(hex.slice(2 * i, 2 * i + 2), 16);
  return bytes;
}
