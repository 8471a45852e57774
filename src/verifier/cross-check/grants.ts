import {
  type BookEntry,
  type EntryOf,
  INSTANT,
  listOf,
  mismatchesIn,
  orNull,
  type RoundRecord,
  show,
  TEXT,
  wholeFrom,
} from '../../evidence';
import { type Fields, type FreeChip, freeChipsIn } from '../../game/engine';
import type { Findings, Where } from '../findings';
import { moneyIn } from '../output/money-text';

interface Grant {
  playerId: string;
  currency: string;
  amount: number;
  tableIds: string[] | null;
  createdAt: string;
  expiresAt: string;
  cancelledAt: string | null;
  /** The chips that had not been won or lost at the last mark. */
  remaining: number;
}

export interface SavedGrants {
  byId: [grantId: string, Grant][];
  /** The latest end of any grant that was forgotten with chips left, in milliseconds since 1970. */
  forgottenUntil: number;
}

type Granted = Omit<Grant, 'playerId' | 'cancelledAt' | 'remaining'> & {
  id: string;
  count: number;
};

const GRANTED = {
  id: TEXT,
  currency: TEXT,
  amount: wholeFrom(1),
  count: wholeFrom(1),
  tableIds: orNull(listOf(TEXT, 'a list of tables')),
  createdAt: INSTANT,
  expiresAt: INSTANT,
};

const DAY_MS = 86_400_000;
/** A grant is kept this long after its end, because a round with one of its chips may still be open. */
const KEPT_DAYS = 31;

/** The grants in the books, against which each free chip is checked. */
export class Grants {
  private readonly byId: Map<string, Grant>;
  private forgottenUntil: number;
  private readonly usedSinceMark = new Map<string, number>();
  private lastSearchDay = NaN;

  constructor(
    private readonly findings: Findings,
    saved?: SavedGrants,
  ) {
    this.byId = new Map(structuredClone(saved?.byId));
    this.forgottenUntil = saved?.forgottenUntil ?? 0;
  }

  add(entry: BookEntry): void {
    if (entry.type !== 'change' || entry.subject !== 'player') return;
    if (entry.action === 'granted') this.addGrant(entry);
    if (entry.action !== 'grant_cancelled') return;
    const grant = this.byId.get(String(({ ...entry.after } as Fields).id));
    if (grant) grant.cancelledAt ??= entry.at;
  }

  /** Call this for each round that a mark covers, after the entries before that mark. */
  checkRound(record: RoundRecord, where: Where): void {
    const chips = freeChipsIn(record.events);
    for (const chip of chips) {
      const seq = record.events.findIndex(
        (event) => event.type === 'bet_placed' && event.seat === chip.seat,
      );
      const at = record.events[seq]?.at ?? '';
      const grant = this.byId.get(chip.grantId);
      if (!grant && Date.parse(at) <= this.forgottenUntil) {
        const message = `The free chip on seat ${chip.seat} was bet at ${at}, and grants that ended over ${KEPT_DAYS} days ago are not kept.`;
        this.findings.skip('grants', message, record.id);
        continue;
      }
      const cause = grant
        ? (whyUnusable(grant, chip, record, at) ?? this.countChip(grant, chip, chips))
        : 'is not in the books, or has ended or is used up';
      if (!cause) continue;
      const message = `the free chip on seat ${chip.seat} was bet at ${at} from the grant ${show(chip.grantId)}, which ${cause}`;
      this.findings.fail('grants', `events[${seq}].grantId`, message, where);
    }
  }

  /** Call this after a mark's rounds. No open round can hold a chip of a grant that is used up by then. */
  settle(markedAt: string): void {
    for (const [id, used] of this.usedSinceMark) {
      const grant = this.byId.get(id);
      if (grant && (grant.remaining -= used) <= 0) this.byId.delete(id);
    }
    this.usedSinceMark.clear();
    this.forgetEnded(markedAt);
  }

  saved(): SavedGrants {
    return { byId: [...this.byId], forgottenUntil: this.forgottenUntil };
  }

  /** A malformed grant is left out, so each of its chips fails. */
  private addGrant({ subjectId: playerId, after }: EntryOf<'change'>): void {
    if (!after || mismatchesIn(after, GRANTED).length > 0) return;
    const { id, count, currency, amount, tableIds, createdAt, expiresAt } = after as Granted;
    const terms = { playerId, currency, amount, tableIds, createdAt, expiresAt };
    this.byId.set(id, { ...terms, cancelledAt: null, remaining: count });
  }

  /**
   * Says why the chip is one too many, if it is. Rounds under one mark may be sealed in any order,
   * so a chip that returned is compared only with what was left at the last mark.
   */
  private countChip(grant: Grant, chip: FreeChip, ofRound: FreeChip[]): string | undefined {
    const { grantId, isReturned } = chip;
    const held = ofRound
      .slice(0, ofRound.indexOf(chip) + 1)
      .filter((each) => each.grantId === grantId).length;
    const used = isReturned ? 0 : (this.usedSinceMark.get(grantId) ?? 0) + 1;
    if (!isReturned) this.usedSinceMark.set(grantId, used);
    return Math.max(held, used) > grant.remaining ? 'had no chip left' : undefined;
  }

  private forgetEnded(markedAt: string): void {
    // The auditor's own clock bounds this too. Otherwise a mark in the future would end the check of every grant.
    const today = Math.floor(Math.min(Date.parse(markedAt), Date.now()) / DAY_MS);
    if (today === this.lastSearchDay) return;
    this.lastSearchDay = today;
    for (const [id, { cancelledAt, expiresAt }] of this.byId) {
      const end = Date.parse(cancelledAt ?? expiresAt);
      if (end >= (today - KEPT_DAYS) * DAY_MS) continue;
      this.byId.delete(id);
      this.forgottenUntil = Math.max(this.forgottenUntil, end);
    }
  }
}

/** Completes "the grant, which …". A bet and a cancellation both take the player's lock, so their times are in order. */
function whyUnusable(
  grant: Grant,
  { seat, amount }: FreeChip,
  { players, currency, tableId }: RoundRecord,
  at: string,
): string | undefined {
  const playerId = players.find(({ seats }) => seats.includes(seat))?.playerId;
  const [money, betAt] = [moneyIn(currency), Date.parse(at)];
  if (grant.playerId !== playerId)
    return `belongs to ${show(grant.playerId)}, and not to ${show(playerId)}`;
  if (grant.currency !== currency)
    return `is in ${show(grant.currency)}, and not in ${show(currency)}`;
  if (grant.amount !== amount)
    return `has chips of ${money(grant.amount)}, and not of ${money(amount)}`;
  if (grant.tableIds?.includes(tableId) === false) return `is not for the table ${tableId}`;
  if (betAt < Date.parse(grant.createdAt)) return `was made only at ${grant.createdAt}`;
  if (betAt >= Date.parse(grant.expiresAt)) return `expired at ${grant.expiresAt}`;
  if (betAt > Date.parse(grant.cancelledAt ?? ''))
    return `was cancelled at ${grant.cancelledAt ?? ''}`;
  return undefined;
}
