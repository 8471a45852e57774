import type { EntryOf } from '../../evidence/books';
import type { RoundRecord } from '../../evidence/record';
import type { Where } from '../finding';

/** The last round at a place, and the commitment that it left. */
export interface Head {
  roundId: string;
  endedAt: string;
  next: string;
}

/** A round whose commitment was not published by any round before it. */
export interface Gap {
  line: Where;
  place: string;
  hash: string;
  startedAt: string;
  /** The round that the log has before it at its place. */
  before: Head | undefined;
}

/** A shared table, or one player's own copy of a solo table. A table's id has no space. */
export const placeName = (tableId: string, playerId: string | null): string =>
  playerId === null ? tableId : `${tableId} ${playerId}`;

export const placeOfRecord = ({ tableId, terms, players }: RoundRecord): string =>
  placeName(tableId, terms.mode === 'solo' ? (players[0]?.playerId ?? null) : null);

/** Follows `nextServerSeedHash` from round to round. Neighbours may be sealed in either order. */
export class Chain {
  private readonly last: Map<string, Head>;
  private readonly known: ReadonlySet<string>;
  /** These three by commitment and place. */
  private readonly heads = new Map<string, Head & { place: string }>();
  private readonly gaps = new Map<string, Gap>();
  private readonly replaced = new Map<string, string>();

  /** `heads` are those that an earlier run left. */
  constructor(heads: [place: string, Head][] = []) {
    this.last = new Map(heads);
    this.known = new Set(this.last.keys());
    for (const [place, head] of heads) this.heads.set(`${head.next} ${place}`, { ...head, place });
  }

  replace({ tableId, playerId, from, to }: EntryOf<'seed_replaced'>): void {
    this.replaced.set(`${from} ${placeName(tableId, playerId)}`, to);
  }

  add(record: RoundRecord, line: Where): void {
    const {
      id: roundId,
      startedAt,
      endedAt,
      serverSeedHash: hash,
      nextServerSeedHash: next,
    } = record;
    const place = placeOfRecord(record);
    const head = { roundId, endedAt, next };
    if (!this.heads.delete(`${hash} ${place}`)) {
      this.gaps.set(`${hash} ${place}`, {
        line,
        place,
        hash,
        startedAt,
        before: this.last.get(place),
      });
    }
    if (this.gaps.delete(`${next} ${place}`)) return;
    this.heads.set(`${next} ${place}`, { ...head, place });
    this.last.set(place, head);
  }

  /** Once all rounds are in: those that neither a round nor a replacement leads to, but for each place's first. */
  unexplained(): Gap[] {
    for (const { next, place } of this.heads.values()) {
      for (const hash of this.replacementsOf(next, place)) this.gaps.delete(`${hash} ${place}`);
    }
    const firsts = new Map<string, Gap>();
    for (const gap of this.gaps.values()) {
      const first = firsts.get(gap.place);
      if (!this.known.has(gap.place) && !(first && first.startedAt <= gap.startedAt))
        firsts.set(gap.place, gap);
    }
    return [...this.gaps.values()].filter((gap) => firsts.get(gap.place) !== gap);
  }

  /** What a later run goes on from. */
  saved(): [place: string, Head][] {
    return [...this.last].map(([place, head]) => [
      place,
      { ...head, next: [...this.replacementsOf(head.next, place)].at(-1) ?? head.next },
    ]);
  }

  private replacementsOf(hash: string, place: string): Set<string> {
    const later = new Set<string>();
    for (let next; (next = this.replaced.get(`${hash} ${place}`)) && !later.has(next); hash = next)
      later.add(next);
    return later;
  }
}
