import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { digestOf, earlier, leafHashOf, originOf, roundReceiptText, sightOf } from '../../evidence';
import type { Rules } from '../../game/engine';
import { toHex } from '../../game/fairness';
import { UnreadableValue } from '../../infra/common';
import { Keyring, nodeHashes, type Secret } from '../../infra/crypto';
import { Database } from '../../infra/db';
import { LEAF_MAC, NotaryService, roundLogOf, SealedLogService } from '../../log';
import type { Pinned } from '../../tables';
import { PlacesRepository } from '../instances.repository';
import { RoundsRepository } from '../rounds.repository';
import { SeedsService } from '../seeds.service';
import { endedRecordOf } from '../stored/record';
import { roundIn, type StoredRound, unpack } from '../stored/stored-round';
import { placeOf } from '../stored/table-instance.entity';

/** Signs each version of a round once, and only what a server has committed. */
@Injectable()
export class ReceiptsService {
  /** By their text, so that an edited round finds none. */
  private readonly signed = new LRUCache<string, { by: Secret; receipt: string }>({ max: 4000 });
  private readonly rulesHashes = new WeakMap<Rules, string>();

  constructor(
    private readonly database: Database,
    private readonly places: PlacesRepository,
    private readonly rounds: RoundsRepository,
    private readonly seeds: SeedsService,
    private readonly log: SealedLogService,
    private readonly notary: NotaryService,
    private readonly keyring: Keyring,
  ) {}

  /** For a round as this server has just committed it. */
  ofCommitted(round: StoredRound, pinned: Pinned): string {
    return this.sign(round.operatorId, this.textOf(round, pinned));
  }

  /** For a round that was read. One that was edited or forged in the database gets none. */
  async ofStored(round: StoredRound, pinned: Pinned): Promise<string | undefined> {
    const text = this.textOf(round, pinned);
    if (this.signed.has(text)) return this.sign(round.operatorId, text);
    try {
      const authentic = await this.authentic(round, pinned);
      const isTrue = authentic && this.textOf(authentic, pinned, round.events.length) === text;
      return isTrue ? this.sign(round.operatorId, text) : undefined;
    } catch (error) {
      if (error instanceof UnreadableValue) return undefined;
      throw error;
    }
  }

  /** The round as a MAC or the log vouches for it, which may be some events later. */
  private async authentic(round: StoredRound, pinned: Pinned): Promise<StoredRound | null> {
    const { operatorId, id, tableId, players, endedAt } = round;
    if (endedAt) return (await this.isOnRecord(round, pinned)) ? round : null;
    const playerId = players[0]?.playerId ?? '';
    const place = await this.places.find(
      placeOf({ operatorId, tableId, playerId, mode: pinned.terms.mode }),
    );
    if (place?.roundId === id) return this.seeds.isAuthentic(place) ? unpack(roundIn(place)) : null;
    const ended = unpack(await this.rounds.forPlayer(operatorId, playerId, id));
    return ended.endedAt ? this.authentic(ended, pinned) : null;
  }

  private async isOnRecord(round: StoredRound, pinned: Pinned): Promise<boolean> {
    const { operatorId, id: roundId } = round;
    const hash = leafHashOf(nodeHashes, endedRecordOf(round, pinned));
    const { mac = null, index = null } = (await this.rounds.leafOf(operatorId, roundId)) ?? {};
    if (index !== null)
      return (await this.log.holds(this.database, roundLogOf(operatorId), { index, hash })).isHeld;
    return (
      mac !== null &&
      this.keyring.isAuthentic(LEAF_MAC, { operatorId, roundId, leafHash: toHex(hash), mac })
    );
  }

  private textOf(round: StoredRound, { rules, terms }: Pinned, events?: number): string {
    const rulesHash = this.rulesHashes.get(rules) ?? digestOf(nodeHashes, rules);
    this.rulesHashes.set(rules, rulesHash);
    const sight = sightOf(round, terms.mode, rulesHash);
    return roundReceiptText(
      nodeHashes,
      originOf(round.operatorId),
      events === undefined ? sight : earlier(sight, events),
    );
  }

  private sign(operatorId: string, text: string): string {
    const [known, [by]] = [this.signed.get(text), this.keyring.signing];
    if (known?.by === by) return known.receipt;
    const receipt = this.notary.signReceipt(operatorId, text);
    this.signed.set(text, { by, receipt });
    return receipt;
  }
}
