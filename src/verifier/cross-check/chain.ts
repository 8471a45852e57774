import type { EntryOf, RoundRecord } from '../../evidence';
import { type Anomaly, fault, type Where } from '../findings';

/** The last round at a table instance, and the commitment that it left. */
export interface Head {
  roundId: string;
  endedAt: string;
  next: string;
}

/** A round whose commitment was not published by any round before it. */
export interface Gap {
  where: Where;
  instance: string;
  hash: string;
  startedAt: string;
  /** The round that the log has before it at its table instance. */
  before: Head | undefined;
}

export function anomalyOf({ hash, startedAt, before }: Gap): Anomaly {
  const left = before
    ? `round ${before.roundId} before it committed to ${before.next}`
    : 'no round before it committed to that';
  const message = `it was dealt from ${hash}, but ${left}: a round may have been dropped`;
  return { found: fault('gaps', 'serverSeedHash', message), at: startedAt };
}

/** A shared table, or one player's own copy of a solo table. A table's id has no space. */
export const instanceName = (tableId: string, playerId: string | null): string =>
  playerId === null ? tableId : `${tableId} ${playerId}`;

export const instanceNameOf = ({ tableId, terms, players }: RoundRecord): string =>
  instanceName(tableId, terms.mode === 'solo' ? (players[0]?.playerId ?? null) : null);

/** Follows `nextServerSeedHash` from round to round. Neighbours may be sealed in either order. */
export class Chain {
  private readonly last: Map<string, Head>;
  private readonly known: ReadonlySet<string>;
  /** The key of these three maps is a commitment and a table instance. */
  private readonly heads = new Map<string, Head & { instance: string; start?: string }>();
  private readonly gaps = new Map<string, Gap>();
  private readonly replaced = new Map<string, string>();

  /** A sequence of linked rounds is identified by the gap at its start. This maps a closed gap to the sequence that closed it. */
  private readonly joined = new Map<string, string | undefined>();

  /** `heads` are those that an earlier run left. */
  constructor(heads: [instance: string, Head][] = []) {
    this.last = new Map(heads);
    this.known = new Set(this.last.keys());
    for (const [instance, head] of heads)
      this.heads.set(`${head.next} ${instance}`, { ...head, instance });
  }

  /** A replacement in an edited row explains no gap, because its old commitment cannot be trusted. */
  replace({ tableId, playerId, from, to, edited }: EntryOf<'seed_replaced'>): void {
    if (!edited) this.replaced.set(`${from} ${instanceName(tableId, playerId)}`, to);
  }

  add(record: RoundRecord, where: Where): void {
    const { id: roundId, startedAt, endedAt } = record;
    const { serverSeedHash: hash, nextServerSeedHash: next } = record;
    const instance = instanceNameOf(record);
    const head = { roundId, endedAt, next };
    const own = `${hash} ${instance}`;
    const start = this.heads.has(own) ? this.heads.get(own)?.start : own;
    if (!this.heads.delete(own))
      this.gaps.set(own, { where, instance, hash, startedAt, before: this.last.get(instance) });
    if (this.close(`${next} ${instance}`, { endedAt, start })) return;
    this.heads.set(`${next} ${instance}`, { ...head, instance, start });
    this.last.set(instance, head);
  }

  /** Call this after the last round. No round or replacement leads to these gaps. Each table instance's first round is exempt. */
  findUnexplainedGaps(): Gap[] {
    for (const head of this.heads.values()) {
      for (const hash of this.replacementsOf(head.next, head.instance))
        if (this.close(`${hash} ${head.instance}`, head)) break;
    }
    const firsts = new Map<string, Gap>();
    for (const gap of this.gaps.values()) {
      const first = firsts.get(gap.instance);
      if (!this.known.has(gap.instance) && !(first && first.startedAt <= gap.startedAt))
        firsts.set(gap.instance, gap);
    }
    return [...this.gaps.values()].filter((gap) => firsts.get(gap.instance) !== gap);
  }

  /** Gives the heads from which a later audit continues. */
  saved(): [instance: string, Head][] {
    return [...this.last].map(([instance, head]) => [
      instance,
      { ...head, next: [...this.replacementsOf(head.next, instance)].at(-1) ?? head.next },
    ]);
  }

  /** A sequence of rounds may not lead to its own start, or a dropped round could be hidden in a loop. */
  private close(key: string, { endedAt, start }: { endedAt: string; start?: string }): boolean {
    while (start !== undefined && this.joined.has(start)) start = this.joined.get(start);
    const gap = this.gaps.get(key);
    if (!gap || key === start || this.joined.has(key)) return false;
    if (Date.parse(endedAt) > Date.parse(gap.startedAt)) return false;
    this.joined.set(key, start);
    return this.gaps.delete(key);
  }

  private replacementsOf(hash: string, instance: string): Set<string> {
    const later = new Set<string>();
    let next = this.replaced.get(`${hash} ${instance}`);
    while (next && !later.has(next)) {
      later.add(next);
      next = this.replaced.get(`${next} ${instance}`);
    }
    return later;
  }
}
