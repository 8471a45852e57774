import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { v7 as uuidv7 } from 'uuid';
import { type BookEntry, formatOf } from '../evidence';
import { commitmentTo, SERVER_SEED_BYTES } from '../game/fairness';
import { freshServerSeed, Keyring, nodeHashes } from '../infra/crypto';
import { Database, only, queued, type Reader, RestoreGuard, type Transaction } from '../infra/db';
import { BooksService } from '../log';
import { InstancesRepository, saveInstances } from './instances.repository';
import { idleInstance } from './stored/stored-round';
import {
  type Commitment,
  INSTANCE_MAC,
  type InstanceKey,
  type InstanceState,
  isShared,
  type SignedInstance,
  signInstance,
} from './stored/table-instance.entity';

const INSTANCES_AT_ONCE = 2000;
const INSTANCES_IN_PLAY = 50;

/** In place of a seed's ciphertext. */
const GIVEN_UP = '';

interface Due {
  instance: InstanceState;
  /** Its open round. */
  keepsRound?: boolean;
  /** That of its next round, under which a stake may be on its way from an operator's wallet. */
  keepsId?: boolean;
  edited: boolean;
}

/** A seed is encrypted together with the generation of the database that drew it. */
interface Opened {
  seed: Uint8Array;
  /** It is 0 for a seed that a release before 2.0.0 drew. */
  generation: number;
}

interface Drawn extends Opened {
  operatorId: string;
  encrypted: string;
}

type NextSeed = Pick<InstanceState, 'operatorId' | 'nextRoundId' | 'nextEncryptedSeed'>;

/** A class of its own so that tests can replace it. No setting or route can. */
@Injectable()
export class SeedSource {
  next(): Uint8Array {
    return freshServerSeed();
  }
}

/** Draws and opens seeds, and signs the table instances that hold them. */
@Injectable()
export class SeedsService {
  /** By round: the seeds that this server drew, which spares each command a decryption. */
  private readonly drawn = new LRUCache<string, Drawn>({ max: 10_000 });

  constructor(
    private readonly database: Database,
    private readonly source: SeedSource,
    private readonly keyring: Keyring,
    private readonly instances: InstancesRepository,
    private readonly books: BooksService,
    private readonly guard: RestoreGuard,
  ) {}

  /** The round's id is allotted with its seed, and the seed opens for that id alone. */
  commit(operatorId: string, nextRoundId = uuidv7()): Commitment {
    const seed = this.source.next();
    const { generation } = this.guard.generations;
    const plain = Buffer.concat([seed, Buffer.from(String(generation))]);
    const encrypted = this.keyring.encrypt(`seed/${operatorId}`, nextRoundId, plain);
    this.drawn.set(nextRoundId, { operatorId, encrypted, seed, generation });
    return {
      nextRoundId,
      nextServerSeedHash: commitmentTo(nodeHashes, seed),
      nextEncryptedSeed: encrypted,
    };
  }

  /** Of the open round. Null if it was damaged. */
  openSeed({ operatorId, roundId, encryptedSeed }: InstanceState): Uint8Array | null {
    return this.open(operatorId, roundId ?? '', encryptedSeed)?.seed ?? null;
  }

  /** An unused seed of an earlier generation may have been dealt and revealed in history that was lost. */
  canDealNext({ operatorId, nextRoundId, nextEncryptedSeed }: NextSeed): boolean {
    const { generation } = this.guard.generations;
    return this.open(operatorId, nextRoundId, nextEncryptedSeed)?.generation === generation;
  }

  /**
   * Whether the open round may have ended, and revealed its seed, in history that was lost. A restart that
   * no server outlived is seldom a restore, so it ends only the rounds in which no card has been dealt.
   */
  mayBeRevealed({ operatorId, roundId, encryptedSeed, status }: InstanceState): boolean {
    const { recoveredGeneration, unconfirmedGeneration } = this.guard.generations;
    const generation = this.open(operatorId, roundId ?? '', encryptedSeed)?.generation ?? 0;
    if (generation < recoveredGeneration) return true;
    return status === 'betting' && generation < unconfirmedGeneration;
  }

  isAuthentic(instance: SignedInstance): boolean {
    return this.keyring.isAuthentic(INSTANCE_MAC, instance);
  }

  /** Makes the table instance, with its first commitment, unless it is there. */
  prepare(tx: Reader, key: InstanceKey): Promise<void> {
    const instance = idleInstance({
      ...key,
      ...this.commit(key.operatorId),
      version: 1,
      format: 1,
    });
    return this.instances.add(tx, signInstance(this.keyring, instance));
  }

  /** Gives the table instance between rounds, with a new commitment. It believes nothing else of the row. */
  async clear(tx: Transaction, instance: InstanceState): Promise<SignedInstance> {
    return only(await this.replace(tx, instance.operatorId, [{ instance, edited: true }]));
  }

  /** Replaces every unused seed, and gives how many there were. An edited round gets one with its void. */
  async replaceAll(tx: Transaction, operatorId: string): Promise<number> {
    let replaced = 0;
    for (let after: InstanceKey | undefined = { operatorId, playerId: '', tableId: '' }; after;) {
      const instances: SignedInstance[] = await this.instances.lockAfter(
        tx,
        after,
        INSTANCES_AT_ONCE,
      );
      const due = instances
        .filter(
          (instance) =>
            !instance.roundId || (formatOf(instance.format) && this.isAuthentic(instance)),
        )
        .map((instance) => ({
          instance,
          keepsRound: instance.roundId !== null,
          edited: !this.isAuthentic(instance),
        }));
      replaced += (await this.replace(tx, operatorId, due)).length;
      after = instances.at(-1);
    }
    return replaced;
  }

  /**
   * Replaces the next seed of a table instance between rounds, unless that seed can be dealt. The round gets a new
   * id too, because a wallet may have closed a round under the old id.
   */
  renew(key: InstanceKey): Promise<void> {
    const { operatorId, tableId, playerId } = key;
    return this.database.transaction(queued(`${operatorId}/${playerId}/${tableId}`), async (tx) => {
      const instance = only(await this.instances.lock(tx, key));
      if (instance.roundId || this.canDealNext(instance) || !this.isAuthentic(instance)) return;
      await this.replace(tx, operatorId, [{ instance, edited: false }]);
    });
  }

  /**
   * Replaces the unused seeds of a few table instances, while play goes on. An open round's receipts name the
   * next commitment, so there the seed is only destroyed, and the next bet draws another.
   */
  async discardAfter(tx: Transaction, after: InstanceKey) {
    const { operatorId } = after;
    const instances = await this.instances.lockAfter(tx, after, INSTANCES_IN_PLAY);
    const open = instances.filter((instance) => instance.roundId !== null);
    const idle = instances
      .filter((instance) => !instance.roundId)
      .map((instance) => {
        const edited = !this.isAuthentic(instance);
        return { instance, keepsId: !edited, edited };
      });
    await this.replace(tx, operatorId, idle);
    const spent = open
      .filter((instance) => this.isAuthentic(instance))
      .map((instance) =>
        signInstance(this.keyring, {
          ...instance,
          nextEncryptedSeed: GIVEN_UP,
          version: instance.version + 1,
        }),
      );
    await tx.rows(saveInstances(operatorId, spent));
    return { last: instances.at(-1), seeds: idle.length + spent.length, openRounds: open.length };
  }

  private open(operatorId: string, roundId: string, encrypted: string | null): Opened | null {
    const drawn = this.drawn.get(roundId);
    if (drawn?.encrypted === encrypted && drawn.operatorId === operatorId) return drawn;
    const plain = this.keyring.decrypt(`seed/${operatorId}`, roundId, encrypted);
    if (!plain) return null;
    const generation = Number(plain.toString('ascii', SERVER_SEED_BYTES));
    return { seed: plain.subarray(0, SERVER_SEED_BYTES), generation };
  }

  /** The one way in which a commitment is ever dropped, so each is in the books. */
  private async replace(
    tx: Transaction,
    operatorId: string,
    due: Due[],
  ): Promise<SignedInstance[]> {
    const at = await tx.now();
    const entries: BookEntry[] = [];
    const renewed = due.map(({ instance, keepsRound, keepsId, edited }) => {
      const next = {
        ...instance,
        ...this.commit(operatorId, keepsId ? instance.nextRoundId : undefined),
        version: instance.version + 1,
      };
      entries.push({
        type: 'seed_replaced',
        at,
        tableId: instance.tableId,
        playerId: isShared(instance) ? null : instance.playerId,
        from: instance.nextServerSeedHash,
        to: next.nextServerSeedHash,
        edited,
      });
      return signInstance(this.keyring, keepsRound ? next : idleInstance(next));
    });
    await tx.rows(saveInstances(operatorId, renewed));
    await this.books.write(tx, operatorId, entries);
    return renewed;
  }
}
