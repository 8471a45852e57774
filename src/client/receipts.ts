import {
  differenceBetween,
  digestOf,
  parseVerifierKey,
  readRoundReceipt,
  type RoundSnapshot,
} from '../evidence';
import { browserHashes, verifyInBrowser } from './crypto';
import { isMine } from './received';
import { type ClientStorage, storedIn, type StoredValue } from './storage';
import type { Round, Session } from './types';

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

/** Ignores the balances and the deadlines, because receipts do not sign them. */
function isSame(a: Round, b: Round): boolean {
  const [first, second] = [a, b].map((reply) =>
    JSON.stringify({
      ...reply,
      balance: undefined,
      balanceVersion: undefined,
      bonusBalance: undefined,
      owed: undefined,
      turn: undefined,
      bettingClosesAt: undefined,
    }),
  );
  return first === second;
}

/** What a copy claims, signed or not. */
const claimsOf = (copy: Round): RoundSnapshot => ({
  ...copy,
  ...copy.fairness,
  playerId: null,
  rulesHash: '',
});

/** Checks and keeps the signed replies of the player's own rounds. */
export class Receipts {
  private readonly stored: StoredValue<StoredReceipt[]>;
  /** The verifier keys seen by this client. The host replaces the key if its secret leaks. */
  private readonly keys = new Set<string>();

  constructor(
    getStorage: () => ClientStorage | null,
    private readonly getSession: () => Session,
  ) {
    this.stored = storedIn(getStorage, 'receipts');
  }

  /**
   * A later receipt includes all that an earlier one signed, so it replaces the earlier one.
   * `unknown_key` keeps nothing: call again when the session has been read again.
   */
  keep(reply: Round, isKeyFresh: boolean): 'sound' | 'failed' | 'unknown_key' {
    const [all, { owner }] = [this.stored.read() ?? [], this];
    const others = all.filter((each) => each.owner === owner && each.reply.id === reply.id);
    if (others.length === 0 && !isMine(reply)) return 'sound';
    // Skip unsigned copies, so that two signed copies are always compared with each other.
    const before = others.find(({ isAuthentic }) => isAuthentic);
    if (before && isSame(before.reply, reply)) return 'sound';

    const [snapshot, other] = [this.signedIn(reply), before ? this.signedIn(before.reply) : null];
    if (!snapshot && reply.receipt && !isKeyFresh) return 'unknown_key';
    const isOlder = before !== undefined && reply.events.length < before.reply.events.length;
    const contradicts =
      !!snapshot &&
      !!other &&
      (isOlder ? differenceBetween(snapshot, other) : differenceBetween(other, snapshot)) !== null;
    const isSound = snapshot !== null && !contradicts;
    if (isSound && isOlder) return 'sound';

    const replaced = isSound && !before?.contradicts ? before : undefined;
    const kept = { owner, reply, isAuthentic: snapshot !== null, contradicts };
    this.stored.write([kept, ...all.filter((each) => each !== replaced)].slice(0, MAX_KEPT));
    return isSound ? 'sound' : 'failed';
  }

  /** Compares a copy of an ended round with the kept receipts of that round. */
  check(round: Round): { name: 'receipts' | 'unchanged'; ok: boolean }[] {
    const own = this.find(round.id);
    if (own.length === 0) return [];
    const signed = { name: 'receipts', ok: own.every(({ isAuthentic }) => isAuthentic) } as const;
    const isChanged = own.some(
      ({ reply, isAuthentic, contradicts }) =>
        contradicts ||
        (isAuthentic && differenceBetween(claimsOf(reply), claimsOf(round)) !== null),
    );
    // If the round ended in another browser, the signatures of its last steps are unknown.
    const isKnown = !signed.ok || own.some(({ reply }) => reply.endedAt);
    return [...(isKnown ? [signed] : []), { name: 'unchanged', ok: !isChanged }];
  }

  /** Oldest first, as `ventuno verify --receipts` reads them. */
  toFile(roundId?: string): string {
    return this.find(roundId)
      .toReversed()
      .flatMap(({ reply }) => (reply.receipt ? `${JSON.stringify(reply)}\n` : []))
      .join('');
  }

  private get owner(): string {
    const { verifierKey, playerId } = this.getSession();
    return `${verifierKey.replace(/\+.*/, '')} ${playerId}`;
  }

  private find(roundId?: string): StoredReceipt[] {
    return (this.stored.read() ?? []).filter(
      ({ owner, reply }) => owner === this.owner && reply.id === (roundId ?? reply.id),
    );
  }

  /** Returns null unless the session's key signed this exact reply, for this table and its rules. */
  private signedIn(reply: Round): RoundSnapshot | null {
    const { verifierKey, table, playerId } = this.getSession();
    const checker = { hashes: browserHashes, verify: verifyInBrowser };
    const snapshot = [...this.keys.add(verifierKey)]
      .map((text) => parseVerifierKey(browserHashes, text))
      .map((key) => key && readRoundReceipt({ ...checker, key }, { ...reply }))
      .find((read) => read && typeof read !== 'string') as RoundSnapshot | undefined;
    const isOurs =
      snapshot?.tableId === table.id &&
      snapshot.playerId === (table.mode === 'solo' ? playerId : null) &&
      snapshot.rulesHash === digestOf(browserHashes, table.rules);
    return isOurs ? snapshot : null;
  }
}
