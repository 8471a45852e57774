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
import { isMine } from '../model/client-state';
import { readSession, session, table } from './session';

/** A reply, with the results of the checks that were made when it arrived. */
interface StoredReceipt {
  /** Several casinos and players may share a browser. */
  owner: string;
  reply: Round;
  isAuthentic: boolean;
  /** This reply contradicts an earlier one, so both are kept as evidence. */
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

/** The last round of this visit that failed a check. Later rounds that pass do not clear it. */
export const failedRoundId = signal<string | null>(null);

/** The verifier keys seen in this visit. The host replaces the key if its secret leaks. */
const keys = new Set<string>();
/** Every server knows of a new key within this time. */
const NEW_KEY_MS = 1500;

/** Returns null unless the session's key signed this exact reply, for this table and its rules. */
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

/** A later receipt includes all that an earlier one signed, so it replaces the earlier one. */
export function keepReceipt(reply: Round, isKeyFresh = false): void {
  const all = storage.read() ?? kept.value;
  const others = all.filter((each) => each.owner === owner.value && each.reply.id === reply.id);
  if (others.length === 0 && !isMine(reply)) return;
  // Skip unsigned copies, so that two signed copies are always compared with each other.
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

/** Ignores the balances and the deadlines, because receipts do not sign them. */
function isSame(a: Round, b: Round): boolean {
  const [first, second] = [a, b].map((reply) =>
    JSON.stringify({
      ...reply,
      balance: 0,
      bonusBalance: undefined,
      owed: 0,
      turn: 0,
      bettingClosesAt: 0,
    }),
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

/** Compares a copy of an ended round with this browser's receipts for that round. */
export function receiptChecks(round: Round): { name: 'receipts' | 'unchanged'; ok: boolean }[] {
  const own = mine.value.filter(({ reply }) => reply.id === round.id);
  if (own.length === 0) return [];
  const signed = { name: 'receipts', ok: own.every(({ isAuthentic }) => isAuthentic) } as const;
  const isChanged = own.some(
    ({ reply, isAuthentic, contradicts }) =>
      contradicts || (isAuthentic && differenceBetween(claimsOf(reply), claimsOf(round)) !== null),
  );
  // If the round ended in another browser, the signatures of its last steps are unknown.
  const isKnown = !signed.ok || own.some(({ reply }) => reply.endedAt);
  return [...(isKnown ? [signed] : []), { name: 'unchanged', ok: !isChanged }];
}

/** Oldest first, as `ventuno verify --receipts` reads them. */
export const receiptsFile = (): string =>
  mine.value
    .toReversed()
    .flatMap(({ reply }) => (reply.receipt ? `${JSON.stringify(reply)}\n` : []))
    .join('');
