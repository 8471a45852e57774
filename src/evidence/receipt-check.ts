import { feltAfter, type Fields, viewOfFelt, wagerTotalsOf } from '../game/engine';
import {
  CLIENT_SEED_PATTERN,
  commitmentTo,
  fromHex,
  type Hashes,
  sentAmong,
} from '../game/fairness';
import { originUnder } from './checkpoint';
import { canonicalJson } from './leaf';
import { signedText, type VerifierKey, type VerifySignature } from './note';
import {
  snapshotAt,
  hasEnded,
  roundReceiptText,
  type RoundSnapshot,
  seatsWithBets,
  seedsLineOf,
  transferReceiptText,
  type Transferred,
} from './receipt';
import type { Terms } from './record';
import { show } from './replay/discrepancy';
import { matching, mismatchesIn, orNull, type Shape, TEXT, wholeFrom } from './shape';

/** The fields of a `Round` reply that its receipt vouches for. A reply comes from outside, so any field may be malformed. */
interface RoundReply extends Pick<
  RoundSnapshot,
  'id' | 'tableId' | 'gameId' | 'currency' | 'events'
> {
  receipt: string;
  fairness: Pick<RoundSnapshot, 'serverSeedHash' | 'nextServerSeedHash' | 'seatSeeds'> & {
    clientSeeds: string[];
    serverSeed: string | null;
  };
  dealer: object;
  seats: { seat: number; mine: boolean }[];
  staked: number;
  paid: number;
  endedAt: string | null;
}

export interface Checker {
  hashes: Hashes;
  verify: VerifySignature;
  key: VerifierKey;
}

/** What was signed, or else why the reply is not authentic. */
export type Authentic<Signed> = Signed | string;

/** The value of each line after the first, by its first word. */
function fieldsIn(text: string): Record<string, string | undefined> {
  const lines = text.split('\n').slice(1, -1);
  return Object.fromEntries(
    lines.map((line) => [line.split(' ', 1).join(), line.slice(line.indexOf(' ') + 1)]),
  );
}

/** `read` gives what the reply says, and the text that a receipt for that would have. */
function authentic<Signed>(
  { verify, key }: Checker,
  reply: Fields,
  read: (fields: ReturnType<typeof fieldsIn>) => [Signed, string],
): Authentic<Signed> {
  const text = typeof reply.receipt === 'string' ? signedText(verify, key, reply.receipt) : null;
  if (text === null) return 'its receipt has no valid signature by the key';
  try {
    const [signed, expected] = read(fieldsIn(text));
    const lines = text.split('\n');
    const other = expected.split('\n').find((line, index) => line !== lines[index]);
    return expected === text ? signed : `its receipt does not say ${show(other)}`;
  } catch (error) {
    return `it is not a reply as a server sends it (${(error as Error).message})`;
  }
}

const WORD = matching(/^\S+$/, 'a word');
const SEAT_SEED = {
  seat: wholeFrom(1),
  clientSeed: orNull(matching(CLIENT_SEED_PATTERN, 'a client seed')),
};

/** Types are checked, because a value of another type could give the same signed text and then match nothing in the log. */
function demand(value: object, shape: Shape): void {
  const [first] = mismatchesIn(value, shape);
  if (first) throw new Error(`${first.field} is not ${first.expected}`);
}

export function readRoundReceipt(checker: Checker, fields: Fields): Authentic<RoundSnapshot> {
  const reply = fields as unknown as RoundReply;
  return authentic(checker, fields, ({ player = '', rules: rulesHash = '' }) => {
    const { id, tableId, gameId, currency, events } = reply;
    const { serverSeedHash, nextServerSeedHash, seatSeeds } = reply.fairness;
    demand(reply, { id: WORD, tableId: WORD, gameId: WORD, currency: WORD });
    demand(reply.fairness, { serverSeedHash: TEXT, nextServerSeedHash: TEXT });
    for (const seed of seatSeeds) demand(seed, SEAT_SEED);
    const playerId = JSON.parse(player) as string | null;
    const snapshot = {
      id,
      tableId,
      gameId,
      currency,
      playerId,
      serverSeedHash,
      nextServerSeedHash,
      seatSeeds,
      rulesHash,
      events,
    };
    const mismatch = findMismatch(checker.hashes, reply, snapshot);
    if (mismatch) throw new Error(`${mismatch} does not follow from its events and seeds`);
    return [snapshot, roundReceiptText(checker.hashes, checker.key.origin, snapshot)];
  });
}

const same = (a: unknown, b: unknown) => canonicalJson([a]) === canonicalJson([b]);
const firstFalse = (holds: Record<string, boolean>) =>
  Object.entries(holds).find(([, isSo]) => !isSo)?.[0];

/** The other fields of a reply are not signed, because they follow from the signed fields. This names a field that does not follow. */
function findMismatch(
  hashes: Hashes,
  reply: RoundReply,
  snapshot: RoundSnapshot,
): string | undefined {
  const { clientSeeds, serverSeed } = reply.fairness;
  return (
    findFeltMismatch(reply) ??
    firstFalse({
      // Every seat of a solo round belongs to the player whom the receipt names.
      mine: snapshot.playerId === null || reply.seats.every(({ mine }) => mine),
      endedAt: reply.endedAt === (hasEnded(snapshot) ? snapshot.events.at(-1)?.at : null),
      clientSeeds: same(clientSeeds, sentAmong(snapshot.seatSeeds)),
      serverSeed:
        serverSeed === null ||
        commitmentTo(hashes, fromHex(serverSeed)) === snapshot.serverSeedHash,
    })
  );
}

/** Names the first of the hands and totals that does not follow from the reply's events. */
export function findFeltMismatch(
  reply: Pick<RoundReply, 'events' | 'dealer' | 'seats' | 'staked' | 'paid'>,
): string | undefined {
  const mine = reply.seats.flatMap(({ seat, mine }) => (mine ? seat : []));
  const felt = viewOfFelt(feltAfter(reply.events));
  const { staked, paid } = wagerTotalsOf(reply.events, mine);
  return firstFalse({
    dealer: same(reply.dealer, felt.dealer),
    seats: same(
      reply.seats.map((seat) => ({ sideBets: [], ...seat, mine: undefined })),
      felt.seats,
    ),
    staked: reply.staked === staked,
    paid: reply.paid === paid,
  });
}

export const readTransferReceipt = (checker: Checker, reply: Fields): Authentic<Transferred> =>
  authentic(checker, reply, ({ player = '', kind, currency, at }) => {
    const { id, amount, balance } = reply;
    demand(reply, { id: TEXT, amount: wholeFrom(1), balance: wholeFrom(0) });
    const transfer = {
      id,
      amount,
      balance,
      playerId: JSON.parse(player) as unknown,
      kind,
      currency,
      at,
    } as Transferred;
    return [transfer, transferReceiptText(originUnder(checker.key.origin, 'books'), transfer)];
  });

export type Difference =
  | { in: 'events'; seq: number }
  | { in: 'table' | 'player' | 'commitment' | 'rules' | 'seeds' | 'next' };

/** Finds the first part of `seen` that a later version of the round contradicts. */
export function differenceBetween(seen: RoundSnapshot, later: RoundSnapshot): Difference | null {
  const then = snapshotAt(later, seen.events.length);
  const tableOf = ({ tableId, gameId, currency }: RoundSnapshot) =>
    [tableId, gameId, currency].join();
  if (tableOf(seen) !== tableOf(then)) return { in: 'table' };
  if (seen.playerId !== then.playerId) return { in: 'player' };
  if (seen.serverSeedHash !== then.serverSeedHash) return { in: 'commitment' };
  if (seen.rulesHash !== then.rulesHash) return { in: 'rules' };
  if (seedsLineOf(seen) !== seedsLineOf(then)) return { in: 'seeds' };
  const seq = seen.events.findIndex(
    (event, index) => canonicalJson(event) !== canonicalJson(then.events[index] ?? {}),
  );
  if (seq >= 0) return { in: 'events', seq };
  // `recover` replaces the next seed of an open round, and then voids it.
  const mayBeReplaced =
    !hasEnded(seen) && !later.events.some(({ type }) => type === 'round_settled');
  return seen.nextServerSeedHash === later.nextServerSeedHash || mayBeReplaced
    ? null
    : { in: 'next' };
}

/**
 * Whether the shuffle took this player's seed as it was sent. Every other seed must belong to another
 * player's seat, so a solo round may have no other seed.
 */
export function tookOwnSeed(
  snapshot: Pick<RoundSnapshot, 'seatSeeds' | 'events'> & { clientSeeds: string[] },
  mode: Terms['mode'],
  mine: readonly number[],
  sent: string | null,
): boolean {
  const own = Math.min(...mine);
  const others =
    mode === 'solo' ? [] : seatsWithBets(snapshot.events).filter((seat) => !mine.includes(seat));
  return (
    canonicalJson(snapshot.clientSeeds) === canonicalJson(sentAmong(snapshot.seatSeeds)) &&
    snapshot.seatSeeds.some(({ seat }) => seat === own) &&
    snapshot.seatSeeds.every(
      ({ seat, clientSeed }, index, all) =>
        seat > (all[index - 1]?.seat ?? 0) &&
        (seat === own ? clientSeed === sent : others.includes(seat)),
    )
  );
}
