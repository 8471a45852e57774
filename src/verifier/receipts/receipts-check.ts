import {
  type BookLine,
  type Claim,
  differenceBetween,
  digestOf,
  type ExportHeader,
  type ExportLine,
  hasEnded,
  isSameTransfer,
  type LogName,
  mergeClaim,
  readClaim,
  readReplies,
  readSavedReceipt,
  readTransferReceipt,
  type Retired,
  retirementIn,
  type RoundSnapshot,
  type SavedReply,
  type SavedRound,
  snapshotOf,
  TRANSFER_RECEIPT,
  type Transferred,
} from '../../evidence';
import { decodeText, fileChunks } from '../../infra/common';
import { nodeHashes, verifyEd25519 } from '../../infra/crypto';
import { instanceName, instanceNameOf } from '../cross-check/chain';
import { fault, type Findings, type Where } from '../findings';
import { naming } from '../input/files';
import { getOrInsert } from '../maps';
import { keyNamedIn, type TrustedKey } from '../trust';
import { contrast, resultOf, transferInWords } from './contrast';
import { Coverage } from './coverage';
import { KeptReceipt } from './kept-receipt';

export interface ReceiptsSummary {
  count: number;
  agreed: number;
  notCovered: number;
  /** For each round and player, what the latest reply that agrees with the log vouches for. */
  claims: Claim[];
}

/** What an audit's earlier runs read. The audit's own exports leave that out. */
export interface History {
  retired: Retired[];
  /** Gives the round if the server proves that the audited log has it, and else why it did not. */
  fetchRound(id: string, log: ExportHeader): Promise<ExportLine | Absence>;
  fetchEntries(): AsyncIterable<BookLine>;
}

/** `proof` says why the round must be in the log. Without it, the round may be open or newer than the log. */
export interface Absence {
  proof?: string;
}

const NOT_AUTHENTIC = 'this reply is not authentic';
const RETIRED = 'its key had been retired by then';

/** Compares what players and cashiers were told with what was logged. */
export class ReceiptsCheck {
  readonly counts: ReceiptsSummary = { count: 0, agreed: 0, notCovered: 0, claims: [] };
  /** Receipts wait here, by the id of their round or transfer, until a log shows it. */
  private readonly rounds = new Map<string, KeptReceipt<SavedRound>[]>();
  private readonly transfers = new Map<string, KeptReceipt<Transferred>[]>();
  /** The log's latest round at each table instance that a receipt names, and the round that was dealt from each such commitment. */
  private readonly latestAt = new Map<string, { id: string; startedAt: string } | null>();
  private readonly dealtFrom = new Map<string, string | null>();
  /** The retirements in the books, by the retired key. */
  private readonly retired: Map<string, Retired>;
  private readonly coverage: Record<LogName, Coverage>;

  constructor(
    private readonly keys: TrustedKey[],
    private readonly findings: Findings,
    private readonly history?: History,
  ) {
    const isAudit = history !== undefined;
    this.retired = new Map(history?.retired.map((each) => [each.retiredKey, each]));
    this.coverage = { rounds: new Coverage(isAudit), books: new Coverage(isAudit) };
  }

  addFile(file: string): Promise<this> {
    return naming(file, () => this.addAll(readReplies(decodeText(fileChunks(file)))));
  }

  async addAll(replies: AsyncIterable<SavedReply>): Promise<this> {
    for await (const { line, fields } of replies) {
      this.counts.count += 1;
      const key = keyNamedIn(this.keys, fields.receipt) as TrustedKey;
      const checker = { hashes: nodeHashes, verify: verifyEd25519, key };
      const isTransfer = String(fields.receipt).startsWith(TRANSFER_RECEIPT);
      const roundId = !isTransfer && typeof fields.id === 'string' ? fields.id : null;
      const where = { file: 'receipts', line, roundId } as const;
      const signed = isTransfer
        ? readTransferReceipt(checker, fields)
        : readSavedReceipt(checker, fields);
      if (typeof signed === 'string') this.fail(`${NOT_AUTHENTIC}: ${signed}`, where);
      else if ('events' in signed) this.keepRound(signed, where, key);
      else getOrInsert(this.transfers, signed.id, []).push(new KeptReceipt(signed, where, key));
    }
    return this;
  }

  checkRound({ index, record }: ExportLine): void {
    const { id, startedAt, endedAt, serverSeedHash } = record;
    this.coverage.rounds.add(endedAt, startedAt);
    const instance = instanceNameOf(record);
    const latest = this.latestAt.get(instance);
    if (latest === null || (latest && latest.startedAt <= startedAt))
      this.latestAt.set(instance, { id, startedAt });
    if (this.dealtFrom.has(serverSeedHash)) this.dealtFrom.set(serverSeedHash, id);
    const kept = this.rounds.get(id);
    if (!kept) return;
    this.rounds.delete(id);
    const logged = snapshotOf(record, record.terms.mode, digestOf(nodeHashes, { ...record.rules }));
    let claims: Claim[] = [];
    for (const seen of kept) {
      if (this.isPastReach(seen, 'rounds', index) && differenceBetween(seen.signed, logged))
        this.notCovered([seen], RETIRED);
      else if (this.agrees(seen, logged, 'the log')) {
        const claim = readClaim(seen.signed, record);
        if (typeof claim === 'string') this.fail(`${NOT_AUTHENTIC}: ${claim}`, seen.where);
        else {
          this.counts.agreed += 1;
          claims = mergeClaim(claims, claim);
        }
      }
    }
    this.counts.claims.push(...claims);
  }

  checkEntry({ index, entry }: BookLine): void {
    const retirement = retirementIn(entry);
    if (retirement) this.retired.set(retirement.retiredKey, retirement);
    this.coverage.books.add(entry.at);
    if (entry.type !== 'transfer') return;
    for (const kept of this.transfers.get(entry.id) ?? []) {
      const { signed, where } = kept;
      const [told, logged] = [transferInWords(signed), transferInWords(entry)];
      if (isSameTransfer(signed, entry)) this.counts.agreed += 1;
      else if (this.isPastReach(kept, 'books', index)) this.notCovered([kept], RETIRED);
      else this.fail(`the cashier was told of ${told}; the books have ${logged}`, where);
    }
    this.transfers.delete(entry.id);
  }

  /** Judges the receipts that the logs did not show. `markedAt` is the time of the last mark that both logs reach. */
  async end(rounds: ExportHeader, markedAt: string | null, books?: ExportHeader): Promise<void> {
    const absences = await this.searchHistory(rounds);
    for (const [id, kept] of this.rounds) {
      if (kept.every((seen) => this.isAfterRetirement(seen, seen.signed.events.at(-1)?.at))) {
        this.notCovered(kept, RETIRED);
        continue;
      }
      kept.sort((a, b) => a.signed.events.length - b.signed.events.length);
      const { signed, where } = kept.at(-1) as KeptReceipt<RoundSnapshot>;
      for (const seen of kept.slice(0, -1))
        this.agrees(seen, signed, `their receipt on line ${where.line ?? 0}`);
      const isWhole = this.coverage.rounds.isWhole(rounds);
      const proof =
        isWhole && (this.whyItMustBeThere(signed, rounds, markedAt) ?? absences.get(id)?.proof);
      const missing = `the player saw ${resultOf(signed)}; the log has no such round`;
      if (proof) this.fail(`${missing}, though ${proof}`, where);
      else this.notCovered(kept, whyNotIn(isWhole, hasEnded(signed)));
    }
    for (const kept of this.transfers.values()) {
      const { signed, where } = kept[0] as KeptReceipt<Transferred>;
      const missing = `the cashier was told of ${transferInWords(signed)}; the books have no such transfer`;
      if (kept.every((seen) => this.isAfterRetirement(seen, seen.signed.at)))
        this.notCovered(kept, RETIRED);
      else if (!books) this.notCovered(kept, 'a transfer can be checked only with --books');
      else if (this.coverage.books.mustHold(signed.at, books, markedAt)) this.fail(missing, where);
      else this.notCovered(kept, whyNotIn(this.coverage.books.isWhole(books), true));
    }
  }

  /** Looks in what earlier audits read for the rounds and transfers that the exports did not show. */
  private async searchHistory(log: ExportHeader): Promise<Map<string, Absence>> {
    const absences = new Map<string, Absence>();
    if (!this.history) return absences;
    for (const id of this.rounds.keys()) {
      const found = await this.history.fetchRound(id, log);
      if ('record' in found) this.checkRound(found);
      else absences.set(id, found);
    }
    if (this.transfers.size > 0)
      for await (const line of this.history.fetchEntries()) this.checkEntry(line);
    return absences;
  }

  /** A thief can sign with a stolen key, so a receipt from after the key's retirement proves nothing against the host. */
  private isPastReach({ key }: KeptReceipt<unknown>, log: LogName, index: number): boolean {
    return index >= ((key.reach ?? this.findRetirement(key))?.[log] ?? Infinity);
  }

  private isAfterRetirement({ key }: KeptReceipt<unknown>, at = ''): boolean {
    return Date.parse(at) > Date.parse(this.findRetirement(key)?.at ?? '');
  }

  /** The auditor must list the key as retired too. Otherwise a host could disown its receipts by retiring its key. */
  private findRetirement({ text, isRetired }: TrustedKey): Retired | undefined {
    return isRetired ? this.retired.get(text) : undefined;
  }

  private keepRound(signed: SavedRound, where: Where, key: TrustedKey): void {
    const { tableId, playerId, serverSeedHash, nextServerSeedHash } = signed;
    getOrInsert(this.rounds, signed.id, []).push(new KeptReceipt(signed, where, key));
    this.latestAt.set(instanceName(tableId, playerId), null);
    this.dealtFrom.set(serverSeedHash, null).set(nextServerSeedHash, null);
  }

  private agrees(seen: KeptReceipt<RoundSnapshot>, later: RoundSnapshot, other: string): boolean {
    const { signed, where } = seen;
    const difference = differenceBetween(signed, later);
    if (difference) this.fail(contrast(signed, later, difference, other), where);
    return !difference;
  }

  private whyItMustBeThere(
    seen: RoundSnapshot,
    header: ExportHeader,
    markedAt: string | null,
  ): string | undefined {
    const [twin, next] = [seen.serverSeedHash, seen.nextServerSeedHash].map((hash) =>
      this.dealtFrom.get(hash),
    );
    if (twin) return `its seed was dealt as round ${twin}`;
    const latest = this.latestAt.get(instanceName(seen.tableId, seen.playerId));
    const [startedAt = '', lastAt = ''] = [seen.events[0]?.at, seen.events.at(-1)?.at];
    const later =
      next ??
      (latest && Date.parse(latest.startedAt) > Date.parse(startedAt) ? latest.id : undefined);
    if (later) return `it has their later round ${later} at that table`;
    return hasEnded(seen) && this.coverage.rounds.mustHold(lastAt, header, markedAt)
      ? `it ended at ${lastAt}, before the export was made`
      : undefined;
  }

  private notCovered(kept: KeptReceipt<unknown>[], why: string): void {
    const { line = 0, roundId } = kept.at(-1)?.where ?? {};
    this.counts.notCovered += kept.length;
    const message = `The receipt on line ${line ?? 0} is authentic, but not covered: ${why}.`;
    this.findings.skip('receipts', message, roundId);
  }

  private fail(message: string, where: Where): void {
    this.findings.add({ ...fault('receipts', 'receipt', message), message }, where);
  }
}

function whyNotIn(isWhole: boolean, hadEnded: boolean): string {
  if (!isWhole) return 'the export is partial';
  return hadEnded
    ? 'the export may be older than it; take a new one'
    : 'its round may still be open';
}
