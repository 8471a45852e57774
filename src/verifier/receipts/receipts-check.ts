import type { LogName } from '../../evidence/checkpoint';
import {
  type BookLine,
  type ExportHeader,
  type ExportLine,
  isPartial,
} from '../../evidence/export';
import {
  digestOf,
  hasEnded,
  isSameTransfer,
  type Sight,
  sightOf,
  TRANSFER_RECEIPT,
  type Transferred,
} from '../../evidence/receipt';
import {
  differenceBetween,
  readRoundReceipt,
  readTransferReceipt,
} from '../../evidence/receipt-check';
import { type Retired, retirementIn } from '../../evidence/retirement';
import { verifyEd25519 } from '../../platform/ed25519';
import { nodeHashes } from '../../platform/node-hashes';
import { fault, Remarks, type Where } from '../finding';
import { keyNamedIn, type TrustedKey } from '../options';
import { placeName, placeOfRecord } from '../trail/chain';
import type { SavedTrail } from '../trail/trail';
import { contrast, resultOf, transferInWords } from './contrast';
import { Coverage } from './coverage';
import type { SavedReply } from './replies';

export interface ReceiptsSummary {
  count: number;
  agreed: number;
  notCovered: number;
}

interface Kept<Signed> {
  signed: Signed;
  where: Where;
  key: TrustedKey;
}

const RETIRED = 'its key had been retired by then';

/** Holds what players and cashiers were told against what was logged. */
export class ReceiptsCheck {
  private readonly counts: ReceiptsSummary;
  /** By id, until the log shows them. */
  private readonly rounds = new Map<string, Kept<Sight>[]>();
  private readonly transfers = new Map<string, Kept<Transferred>[]>();
  /** By place and by commitment, of those that receipts name: the log's latest round there, and its round of that. */
  private readonly latestAt = new Map<string, { id: string; startedAt: string } | null>();
  private readonly dealtFrom = new Map<string, string | null>();
  /** By key, as the books tell of it. */
  private readonly retired: Map<string, Retired>;
  private readonly coverage: Record<LogName, Coverage>;

  constructor(
    replies: SavedReply[],
    keys: TrustedKey[],
    private readonly remarks: Remarks,
    audited?: SavedTrail,
  ) {
    const auditedTo = audited?.markedAt;
    this.retired = new Map(audited?.books?.retired.map((each) => [each.retiredKey, each]));
    this.coverage = { rounds: new Coverage(auditedTo), books: new Coverage(auditedTo) };
    this.counts = { count: replies.length, agreed: 0, notCovered: 0 };
    for (const { line, fields } of replies) {
      const key = keyNamedIn(keys, fields.receipt) as TrustedKey;
      const checker = { hashes: nodeHashes, verify: verifyEd25519, key };
      const isTransfer = String(fields.receipt).startsWith(TRANSFER_RECEIPT);
      const roundId = !isTransfer && typeof fields.id === 'string' ? fields.id : null;
      const where = { file: 'receipts', line, roundId } as const;
      const signed = isTransfer
        ? readTransferReceipt(checker, fields)
        : readRoundReceipt(checker, fields);
      if (typeof signed === 'string') this.fail(`this reply is not authentic: ${signed}`, where);
      else if ('events' in signed) this.keepRound({ signed, where, key });
      else keep(this.transfers, { signed, where, key });
    }
  }

  ofRound({ index, record }: ExportLine): void {
    const { id, startedAt, endedAt, serverSeedHash } = record;
    this.coverage.rounds.add(endedAt, startedAt);
    const place = placeOfRecord(record);
    if (this.latestAt.has(place)) this.latestAt.set(place, { id, startedAt });
    if (this.dealtFrom.has(serverSeedHash)) this.dealtFrom.set(serverSeedHash, id);
    const kept = this.rounds.get(id);
    if (!kept) return;
    this.rounds.delete(id);
    const logged = sightOf(record, record.terms.mode, digestOf(nodeHashes, { ...record.rules }));
    for (const seen of kept) {
      if (this.isPastReach(seen, 'rounds', index) && differenceBetween(seen.signed, logged))
        this.notCovered([seen], RETIRED);
      else if (this.agrees(seen, logged, 'the log')) this.counts.agreed += 1;
    }
  }

  ofEntry({ index, entry }: BookLine): void {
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

  /** Judges those that the logs did not show. `markedAt` is the time of the last mark that both reach. */
  end(rounds: ExportHeader, markedAt: string | null, books?: ExportHeader): void {
    for (const kept of this.rounds.values()) {
      if (kept.every((seen) => this.isAfterRetirement(seen, seen.signed.events.at(-1)?.at))) {
        this.notCovered(kept, RETIRED);
        continue;
      }
      kept.sort((a, b) => a.signed.events.length - b.signed.events.length);
      const last = kept.at(-1) as Kept<Sight>;
      for (const seen of kept.slice(0, -1))
        this.agrees(seen, last.signed, `their receipt on line ${last.where.line ?? 0}`);
      const isInReach = this.coverage.rounds.reachesBackTo(
        last.signed.events.at(-1)?.at ?? '',
        rounds,
      );
      const proof = isInReach ? this.whyItMustBeThere(last.signed, rounds, markedAt) : undefined;
      if (proof)
        this.fail(
          `the player saw ${resultOf(last.signed)}; the log has no such round, though ${proof}`,
          last.where,
        );
      else this.notCovered(kept, whyNotIn(rounds, hasEnded(last.signed)));
    }
    for (const kept of this.transfers.values()) {
      const { signed, where } = kept[0] as Kept<Transferred>;
      if (kept.every((seen) => this.isAfterRetirement(seen, seen.signed.at))) {
        this.notCovered(kept, RETIRED);
      } else if (books && this.coverage.books.mustHold(signed.at, books, markedAt)) {
        this.fail(
          `the cashier was told of ${transferInWords(signed)}; the books have no such transfer`,
          where,
        );
      } else {
        this.notCovered(kept, books ? whyNotIn(books, true) : 'a transfer is held against --books');
      }
    }
  }

  summary(): ReceiptsSummary {
    return this.counts;
  }

  /** Whoever stole a key can sign with it, so past its retirement it accuses nobody. */
  private isPastReach({ key }: Kept<unknown>, log: LogName, index: number): boolean {
    return index >= ((key.reach ?? this.retirementOf(key))?.[log] ?? Infinity);
  }

  private isAfterRetirement({ key }: Kept<unknown>, at = ''): boolean {
    return Date.parse(at) > Date.parse(this.retirementOf(key)?.at ?? '');
  }

  /** On the host's word alone, it could disown its own receipts. */
  private retirementOf({ text, isRetired }: TrustedKey): Retired | undefined {
    return isRetired ? this.retired.get(text) : undefined;
  }

  private keepRound(kept: Kept<Sight>): void {
    const { tableId, playerId, serverSeedHash, nextServerSeedHash } = kept.signed;
    keep(this.rounds, kept);
    this.latestAt.set(placeName(tableId, playerId), null);
    this.dealtFrom.set(serverSeedHash, null).set(nextServerSeedHash, null);
  }

  private agrees({ signed, where }: Kept<Sight>, later: Sight, other: string): boolean {
    const difference = differenceBetween(signed, later);
    if (difference) this.fail(contrast(signed, later, difference, other), where);
    return !difference;
  }

  private whyItMustBeThere(
    seen: Sight,
    header: ExportHeader,
    markedAt: string | null,
  ): string | undefined {
    const [twin, next] = [seen.serverSeedHash, seen.nextServerSeedHash].map((hash) =>
      this.dealtFrom.get(hash),
    );
    if (twin) return `its seed was dealt as round ${twin}`;
    const latest = this.latestAt.get(placeName(seen.tableId, seen.playerId));
    const [startedAt = '', lastAt = ''] = [seen.events[0]?.at, seen.events.at(-1)?.at];
    const later =
      next ??
      (latest && Date.parse(latest.startedAt) > Date.parse(startedAt) ? latest.id : undefined);
    if (later) return `it has their later round ${later} at that table`;
    return hasEnded(seen) && this.coverage.rounds.mustHold(lastAt, header, markedAt)
      ? `it ended at ${lastAt}, before the export was made`
      : undefined;
  }

  private notCovered(kept: Kept<unknown>[], why: string): void {
    const { line = 0, roundId } = kept.at(-1)?.where ?? {};
    this.counts.notCovered += kept.length;
    this.remarks.warn(
      'receipts',
      `The receipt on line ${line ?? 0} is authentic, but not covered: ${why}.`,
      roundId,
    );
  }

  private fail(message: string, where: Where): void {
    this.remarks.fail({ ...fault('receipts', 'receipt', message), message }, where);
  }
}

function keep<Signed extends { id: string }>(
  byId: Map<string, Kept<Signed>[]>,
  kept: Kept<Signed>,
): void {
  const others = byId.get(kept.signed.id);
  if (others) others.push(kept);
  else byId.set(kept.signed.id, [kept]);
}

function whyNotIn({ filter }: ExportHeader, hadEnded: boolean): string {
  if (isPartial(filter)) return 'the export is partial';
  return hadEnded
    ? 'the export may be older than it; take a new one'
    : 'its round may still be open';
}
