import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import {
  digestOf,
  snapshotAt,
  leafHashOf,
  originOf,
  roundReceiptText,
  snapshotOf,
} from '../../evidence';
import type { Rules } from '../../game/engine';
import { toHex } from '../../game/fairness';
import { UnreadableValue } from '../../infra/common';
import { Keyring, nodeHashes, type Secret } from '../../infra/crypto';
import { Database } from '../../infra/db';
import { LEAF_MAC, roundLogOf, SealedLogService, SignerService } from '../../log';
import type { TableConfig } from '../../tables';
import { InstancesRepository } from '../instances.repository';
import { RoundsRepository } from '../rounds.repository';
import { SeedsService } from '../seeds.service';
import { endedRecordOf } from '../stored/record';
import { roundIn, type StoredRound, unpack } from '../stored/stored-round';
import { instanceKeyOf } from '../stored/table-instance.entity';

/** Signs each version of a round once, and only what a server has committed. */
@Injectable()
export class ReceiptsService {
  /** By their text, so that an edited round finds none. */
  private readonly signed = new LRUCache<string, { by: Secret; receipt: string }>({ max: 4000 });
  private readonly rulesHashes = new WeakMap<Rules, string>();

  constructor(
    private readonly database: Database,
    private readonly instances: InstancesRepository,
    private readonly rounds: RoundsRepository,
    private readonly seeds: SeedsService,
    private readonly log: SealedLogService,
    private readonly signer: SignerService,
    private readonly keyring: Keyring,
  ) {}

  /** For a round as this server has just committed it. */
  signCommitted(round: StoredRound, config: TableConfig): string {
    return this.sign(round.operatorId, this.buildText(round, config));
  }

  /** For a round that was read. One that was edited or forged in the database gets none. */
  async signStored(round: StoredRound, config: TableConfig): Promise<string | undefined> {
    const text = this.buildText(round, config);
    if (this.signed.has(text)) return this.sign(round.operatorId, text);
    try {
      const authentic = await this.loadAuthentic(round, config);
      const isTrue = authentic && this.buildText(authentic, config, round.events.length) === text;
      return isTrue ? this.sign(round.operatorId, text) : undefined;
    } catch (error) {
      if (error instanceof UnreadableValue) return undefined;
      throw error;
    }
  }

  /** The round as a MAC or the log vouches for it, which may be some events later. */
  private async loadAuthentic(
    round: StoredRound,
    config: TableConfig,
  ): Promise<StoredRound | null> {
    const { operatorId, id, tableId, players, endedAt } = round;
    if (endedAt) return (await this.isOnRecord(round, config)) ? round : null;
    const playerId = players[0]?.playerId ?? '';
    const instance = await this.instances.find(
      instanceKeyOf({ operatorId, tableId, playerId, mode: config.terms.mode }),
    );
    if (instance?.roundId === id)
      return this.seeds.isAuthentic(instance) ? unpack(roundIn(instance)) : null;
    const ended = unpack(await this.rounds.findForPlayer(operatorId, playerId, id));
    return ended.endedAt ? this.loadAuthentic(ended, config) : null;
  }

  private async isOnRecord(round: StoredRound, config: TableConfig): Promise<boolean> {
    const { operatorId, id: roundId } = round;
    const hash = leafHashOf(nodeHashes, endedRecordOf(round, config));
    const { mac = null, index = null } = (await this.rounds.findLeaf(operatorId, roundId)) ?? {};
    if (index !== null)
      return (await this.log.holds(this.database, roundLogOf(operatorId), { index, hash })).isHeld;
    return (
      mac !== null &&
      this.keyring.isAuthentic(LEAF_MAC, { operatorId, roundId, leafHash: toHex(hash), mac })
    );
  }

  private buildText(round: StoredRound, { rules, terms }: TableConfig, events?: number): string {
    const rulesHash = this.rulesHashes.get(rules) ?? digestOf(nodeHashes, rules);
    this.rulesHashes.set(rules, rulesHash);
    const snapshot = snapshotOf(round, terms.mode, rulesHash);
    return roundReceiptText(
      nodeHashes,
      originOf(round.operatorId),
      events === undefined ? snapshot : snapshotAt(snapshot, events),
    );
  }

  private sign(operatorId: string, text: string): string {
    const [known, [by]] = [this.signed.get(text), this.keyring.signing];
    if (known?.by === by) return known.receipt;
    const receipt = this.signer.signReceipt(operatorId, text);
    this.signed.set(text, { by, receipt });
    return receipt;
  }
}
