import { computed, signal } from '@preact/signals';
import {
  differenceBetween,
  digestOf,
  parseVerifierKey,
  readRoundReceipt,
  type RoundSnapshot,
} from '../../../evidence';
import type { Round } from '../../api/types';
import { browserHashes } from '../../common/hashes';
import { verifyInBrowser } from '../../common/signatures';
import { stored } from '../../common/storage';
import { sleep } from '../../common/time';
import { readSession, session, table } from './session';

/** A reply, with what this browser found when it came. */
interface StoredReceipt {
  /** Several casinos and players may share a browser. */
  owner: string;
  reply: Round;
  isAuthentic: boolean;
  /** It and an earlier reply cannot both be true, so both are kept. */
  contradicts: boolean;
}

const MAX_KEPT = 200;
const storage = stored<StoredReceipt[]>('receipts');
const kept = signal(storage.read() ?? []);

const owner = computed(
  () => `${session.value.verifierKey.split('+')[0]} ${session.value.playerId}`,
);
const mine = computed(() => kept.value.filter((each) => each.owner === owner.value));

export const receiptCount = computed(() => mine.value.length);

/** A round of this visit was not as it should be. A later one that passes does not put that right. */
export const failedRoundId = signal<string | null>(null);

/** Those that the session has had in this visit. It changes if the host's secret leaks. */
const keys = new Set<string>();
/** By then every server knows of a new key. */
const NEW_KEY_MS = 1500;

/** Null unless the session's key signed the reply as it is, for this table and its rules. */
function verifiedSnapshotOf(reply: Round): RoundSnapshot | null {
  const snapshot = [...keys.add(session.value.verifierKey)]
    .map((text) => parseVerifierKey(browserHashes, text))
    .map(
      (key) =>
        key && readRoundReceipt({ hashes: browserHashes, verify: verifyInBrowser, key }, reply),
    )
    .find((read) => read && typeof read !== 'string') as RoundSnapshot | undefined;
  if (!snapshot) return null;
  const { id, mode, rules } = table.value;
  const playerId = mode === 'solo' ? session.value.playerId : null;
  const isOurs =
    snapshot.tableId === id &&
    snapshot.playerId === playerId &&
    snapshot.rulesHash === digestOf(browserHashes, rules);
  return isOurs ? snapshot : null;
}

/** A later receipt says all that an earlier one did, so it takes its place. */
export function keepReceipt(reply: Round, isKeyFresh = false): void {
  const all = storage.read() ?? kept.value;
  const others = all.filter((each) => each.owner === owner.value && each.reply.id === reply.id);
  if (others.length === 0 && reply.staked === 0) return;
  // An unsigned copy that came between two signed ones must not keep them from being compared.
  const before = others.find(({ isAuthentic }) => isAuthentic);
  if (before && isSame(before.reply, reply)) return;

  const [snapshot, other] = [
    verifiedSnapshotOf(reply),
    before ? verifiedSnapshotOf(before.reply) : null,
  ];
  if (!snapshot && reply.receipt && !isKeyFresh) {
    void sleep(NEW_KEY_MS)
      .then(readSession)
      .catch(() => undefined)
      .then(() => keepReceipt(reply, true));
    return;
  }
  const isOlder = before !== undefined && reply.events.length < before.reply.events.length;
  const contradicts =
    !!snapshot &&
    !!other &&
    (isOlder ? differenceBetween(snapshot, other) : differenceBetween(other, snapshot)) !== null;
  const isSound = snapshot !== null && !contradicts;
  if (!isSound) failedRoundId.value = reply.id;
  if (isSound && isOlder) return;

  const replaced = isSound && !before?.contradicts ? before : undefined;
  const now = { owner: owner.value, reply, isAuthentic: snapshot !== null, contradicts };
  kept.value = [now, ...all.filter((each) => each !== replaced)].slice(0, MAX_KEPT);
  storage.write(kept.value);
}

/** But for the funds and the deadline, which no receipt speaks for. */
function isSame(a: Round, b: Round): boolean {
  const [first, second] = [a, b].map((reply) =>
    JSON.stringify({ ...reply, balance: 0, owed: 0, turn: 0, bettingClosesAt: 0 }),
  );
  return first === second;
}

/** What a copy claims, signed or not. */
const claimsOf = (copy: Round): RoundSnapshot => ({
  ...copy,
  ...copy.fairness,
  events: copy.events as RoundSnapshot['events'],
  playerId: null,
  rulesHash: '',
});

/** Holds a copy of an ended round against this browser's receipts of it, if it has any. */
export function receiptChecks(round: Round): { name: 'receipts' | 'unchanged'; ok: boolean }[] {
  const own = mine.value.filter(({ reply }) => reply.id === round.id);
  if (own.length === 0) return [];
  const signed = { name: 'receipts', ok: own.every(({ isAuthentic }) => isAuthentic) } as const;
  const isChanged = own.some(
    ({ reply, isAuthentic, contradicts }) =>
      contradicts || (isAuthentic && differenceBetween(claimsOf(reply), claimsOf(round)) !== null),
  );
  // The round may have ended elsewhere, and then its last steps were not seen signed.
  const isKnown = !signed.ok || own.some(({ reply }) => reply.endedAt);
  return [...(isKnown ? [signed] : []), { name: 'unchanged', ok: !isChanged }];
}

/** Oldest first, as `ventuno verify --receipts` reads them. */
export const receiptsFile = (): string =>
  mine.value
    .toReversed()
    .flatMap(({ reply }) => (reply.receipt ? `${JSON.stringify(reply)}\n` : []))
    .join('');
