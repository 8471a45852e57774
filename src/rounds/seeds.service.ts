import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { v7 as uuidv7 } from 'uuid';
import { type BookEntry, formatOf } from '../evidence';
import { commitmentTo, SERVER_SEED_BYTES } from '../game/fairness';
import { freshServerSeed, Keyring, nodeHashes } from '../infra/crypto';
import { Database, only, queued, type Reader, RestoreGuard, type Transaction } from '../infra/db';
import { BooksService } from '../log';
import {
  addInstance,
  lockInstance,
  lockInstancesAfter,
  saveInstances,
} from './instances.repository';
import { nextInstance } from './stored/stored-round';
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

/** This stands in place of the ciphertext of a seed that was destroyed. */
const DESTROYED = '';

interface Replacement {
  instance: InstanceState;
  /** The open round goes on. */
  keepsRound?: boolean;
  /** The next round keeps its id, because a debit with that id may be under way. */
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

interface Seed {
  bytes: Uint8Array;
  /** The seed may have been dealt and revealed, in history that the database has lost. */
  mayBeKnown: boolean;
}

/** This is a class so that tests can replace it. No setting or route can replace it. */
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

  /** Opens the seed of the open round, or else of the next round. Gives null if the seed was damaged. */
  open(instance: InstanceState): Seed | null {
    const { operatorId, roundId, status } = instance;
    const opened = roundId
      ? this.decrypt(operatorId, roundId, instance.encryptedSeed)
      : this.decrypt(operatorId, instance.nextRoundId, instance.nextEncryptedSeed);
    if (!opened) return null;
    const { generation, recoveredGeneration, unconfirmedGeneration } = this.guard.generations;
    if (!roundId) return { bytes: opened.seed, mayBeKnown: opened.generation !== generation };
    // A restart that no server outlived is seldom a restore, so it ends only the rounds in which no card has been dealt.
    const safeFrom = Math.max(
      recoveredGeneration,
      status === 'betting' ? unconfirmedGeneration : 0,
    );
    return { bytes: opened.seed, mayBeKnown: opened.generation < safeFrom };
  }

  isAuthentic(instance: SignedInstance): boolean {
    return this.keyring.isAuthentic(INSTANCE_MAC, instance);
  }

  /** Makes the table instance, with its first commitment, unless it is there. */
  prepare(tx: Reader, key: InstanceKey): Promise<void> {
    const instance = nextInstance({ ...key, version: 0, format: 1 }, this.commit(key.operatorId));
    return addInstance(tx, signInstance(this.keyring, instance));
  }

  /** Gives the table instance between rounds, with a new commitment. It believes nothing else of the row. */
  async clear(tx: Transaction, instance: InstanceState): Promise<SignedInstance> {
    return only(await this.replace(tx, instance.operatorId, [{ instance, edited: true }]));
  }

  /** Replaces every unused seed, and gives how many there were. An edited round gets one with its void. */
  async replaceAll(tx: Transaction, operatorId: string): Promise<number> {
    let replaced = 0;
    for (let after: InstanceKey | undefined = { operatorId, playerId: '', tableId: '' }; after;) {
      const instances: SignedInstance[] = await lockInstancesAfter(tx, after, INSTANCES_AT_ONCE);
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
      const instance = only(await lockInstance(tx, key));
      const isUsable = this.open(instance)?.mayBeKnown === false;
      if (instance.roundId || isUsable || !this.isAuthentic(instance)) return;
      await this.replace(tx, operatorId, [{ instance, edited: false }]);
    });
  }

  /**
   * Replaces the unused seeds of a few table instances, while play goes on. An open round's receipts name the
   * next commitment, so there the seed is only destroyed, and the next bet draws another.
   */
  async discardAfter(tx: Transaction, after: InstanceKey) {
    const { operatorId } = after;
    const instances = await lockInstancesAfter(tx, after, INSTANCES_IN_PLAY);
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
          nextEncryptedSeed: DESTROYED,
          version: instance.version + 1,
        }),
      );
    await tx.rows(saveInstances(operatorId, spent));
    return { last: instances.at(-1), seeds: idle.length + spent.length, openRounds: open.length };
  }

  private decrypt(operatorId: string, roundId: string, encrypted: string | null): Opened | null {
    const drawn = this.drawn.get(roundId);
    if (drawn?.encrypted === encrypted && drawn.operatorId === operatorId) return drawn;
    const plain = this.keyring.decrypt(`seed/${operatorId}`, roundId, encrypted);
    if (!plain) return null;
    const generation = Number(plain.toString('ascii', SERVER_SEED_BYTES));
    return { seed: plain.subarray(0, SERVER_SEED_BYTES), generation };
  }

  /** Every dropped commitment passes through here, so that each is recorded in the books. */
  private async replace(
    tx: Transaction,
    operatorId: string,
    due: Replacement[],
  ): Promise<SignedInstance[]> {
    const at = await tx.now();
    const entries: BookEntry[] = [];
    const renewed = due.map(({ instance, keepsRound, keepsId, edited }) => {
      const next = this.commit(operatorId, keepsId ? instance.nextRoundId : undefined);
      entries.push({
        type: 'seed_replaced',
        at,
        tableId: instance.tableId,
        playerId: isShared(instance) ? null : instance.playerId,
        from: instance.nextServerSeedHash,
        to: next.nextServerSeedHash,
        edited,
      });
      const kept = { ...instance, ...next, version: instance.version + 1 };
      return signInstance(this.keyring, keepsRound ? kept : nextInstance(instance, next));
    });
    await tx.rows(saveInstances(operatorId, renewed));
    await this.books.write(tx, operatorId, entries);
    return renewed;
  }
}
