import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { v7 as uuidv7 } from 'uuid';
import { type BookEntry, formatOf } from '../evidence';
import { commitmentTo, SERVER_SEED_BYTES } from '../game/fairness';
import { freshServerSeed, Keyring, nodeHashes } from '../infra/crypto';
import { Database, only, type Reader, RestoreGuard, type Transaction } from '../infra/db';
import { BooksService } from '../log';
import { movePlaces, PlacesRepository } from './instances.repository';
import { idlePlace } from './stored/stored-round';
import {
  type Commitment,
  isShared,
  PLACE_MAC,
  type PlaceKey,
  type PlaceState,
  type SignedPlace,
  signPlace,
} from './stored/table-instance.entity';

const PLACES_AT_ONCE = 2000;
const PLACES_IN_PLAY = 50;

/** In place of a seed's ciphertext. */
const GIVEN_UP = '';

interface Due {
  place: PlaceState;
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

type NextSeed = Pick<PlaceState, 'operatorId' | 'nextRoundId' | 'nextEncryptedSeed'>;

/** A class of its own so that tests can replace it. No setting or route can. */
@Injectable()
export class SeedSource {
  next(): Uint8Array {
    return freshServerSeed();
  }
}

/** Draws and opens seeds, and signs the places that hold them. */
@Injectable()
export class SeedsService {
  /** By round: the seeds that this server drew, which spares each command a decryption. */
  private readonly drawn = new LRUCache<string, Drawn>({ max: 10_000 });

  constructor(
    private readonly database: Database,
    private readonly source: SeedSource,
    private readonly keyring: Keyring,
    private readonly places: PlacesRepository,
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
  seedIn({ operatorId, roundId, encryptedSeed }: PlaceState): Uint8Array | null {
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
  mayBeRevealed({ operatorId, roundId, encryptedSeed, status }: PlaceState): boolean {
    const { recoveredGeneration, unconfirmedGeneration } = this.guard.generations;
    const generation = this.open(operatorId, roundId ?? '', encryptedSeed)?.generation ?? 0;
    if (generation < recoveredGeneration) return true;
    return status === 'betting' && generation < unconfirmedGeneration;
  }

  isAuthentic(place: SignedPlace): boolean {
    return this.keyring.isAuthentic(PLACE_MAC, place);
  }

  /** Makes the place, with its first commitment, unless it is there. */
  prepare(tx: Reader, key: PlaceKey): Promise<void> {
    const place = idlePlace({ ...key, ...this.commit(key.operatorId), version: 1, format: 1 });
    return this.places.add(tx, signPlace(this.keyring, place));
  }

  /** Gives the place between rounds, with a new commitment. It believes nothing else of the row. */
  async clear(tx: Transaction, place: PlaceState): Promise<SignedPlace> {
    return only(await this.replace(tx, place.operatorId, [{ place, edited: true }]));
  }

  /** Replaces every unused seed, and gives how many there were. An edited round gets one with its void. */
  async replaceAll(tx: Transaction, operatorId: string): Promise<number> {
    let replaced = 0;
    for (let after: PlaceKey | undefined = { operatorId, playerId: '', tableId: '' }; after;) {
      const places: SignedPlace[] = await this.places.lockAfter(tx, after, PLACES_AT_ONCE);
      const due = places
        .filter((place) => !place.roundId || (formatOf(place.format) && this.isAuthentic(place)))
        .map((place) => ({
          place,
          keepsRound: place.roundId !== null,
          edited: !this.isAuthentic(place),
        }));
      replaced += (await this.replace(tx, operatorId, due)).length;
      after = places.at(-1);
    }
    return replaced;
  }

  /**
   * Replaces the next seed of a place between rounds, unless that seed can be dealt. The round gets a new
   * id too, because a wallet may have closed a round under the old id.
   */
  renew(key: PlaceKey): Promise<void> {
    const { operatorId, tableId, playerId } = key;
    return this.database.transactionAbout(`${operatorId}/${playerId}/${tableId}`, async (tx) => {
      const place = only(await this.places.lock(tx, key));
      if (place.roundId || this.canDealNext(place) || !this.isAuthentic(place)) return;
      await this.replace(tx, operatorId, [{ place, edited: false }]);
    });
  }

  /**
   * Replaces the unused seeds of a few places, while play goes on. An open round's receipts name the
   * next commitment, so there the seed is only destroyed, and the next bet draws another.
   */
  async giveUpAfter(tx: Transaction, after: PlaceKey) {
    const { operatorId } = after;
    const places = await this.places.lockAfter(tx, after, PLACES_IN_PLAY);
    const open = places.filter((place) => place.roundId !== null);
    const idle = places
      .filter((place) => !place.roundId)
      .map((place) => {
        const edited = !this.isAuthentic(place);
        return { place, keepsId: !edited, edited };
      });
    await this.replace(tx, operatorId, idle);
    const spent = open
      .filter((place) => this.isAuthentic(place))
      .map((place) =>
        signPlace(this.keyring, {
          ...place,
          nextEncryptedSeed: GIVEN_UP,
          version: place.version + 1,
        }),
      );
    await tx.rows(movePlaces(operatorId, spent));
    return { last: places.at(-1), seeds: idle.length + spent.length, openRounds: open.length };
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
  private async replace(tx: Transaction, operatorId: string, due: Due[]): Promise<SignedPlace[]> {
    const at = await tx.now();
    const entries: BookEntry[] = [];
    const renewed = due.map(({ place, keepsRound, keepsId, edited }) => {
      const next = {
        ...place,
        ...this.commit(operatorId, keepsId ? place.nextRoundId : undefined),
        version: place.version + 1,
      };
      entries.push({
        type: 'seed_replaced',
        at,
        tableId: place.tableId,
        playerId: isShared(place) ? null : place.playerId,
        from: place.nextServerSeedHash,
        to: next.nextServerSeedHash,
        edited,
      });
      return signPlace(this.keyring, keepsRound ? next : idlePlace(next));
    });
    await tx.rows(movePlaces(operatorId, renewed));
    await this.books.write(tx, operatorId, entries);
    return renewed;
  }
}
