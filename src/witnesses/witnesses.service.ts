import { Injectable } from '@nestjs/common';
import { COSIGNATURE, parseWitnessKey, type SignedCheckpoint, verifierKeyOf } from '../evidence';
import { found, Refusal } from '../infra/common';
import { Keyring, nodeHashes } from '../infra/crypto';
import { Database, ORDINARY, queued, SNAPSHOT } from '../infra/db';
import { type LogId, SealedLogService } from '../log';
import { type Author, ChangesService, hostChange, OperatorsService } from '../operators';
import { CosignatureRow } from './cosignature.entity';
import { Witness, WITNESS_MAC } from './witness.entity';
import { findCosignatures, findWitnesses } from './witnesses.repository';

const MAX_WITNESSES = 15;

/** Gives the key in its one spelling, so that one witness cannot be added twice. Null if the text is no witness key. */
export function normalizeWitnessKey(text: string): string | null {
  const key = parseWitnessKey(nodeHashes, text.trim());
  return key ? verifierKeyOf(nodeHashes, key.origin, key.publicKey, COSIGNATURE) : null;
}

/** Only the command line moves or removes a witness, because a key must not be able to silence one. */
@Injectable()
export class WitnessesService {
  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly operators: OperatorsService,
    private readonly log: SealedLogService,
    private readonly changes: ChangesService,
  ) {}

  /** If the operator already has a witness with this key, the host can give that witness a new URL. */
  async add(author: Author, key: string, url: string, reason?: string): Promise<void> {
    const { operatorId } = author;
    await this.operators.get(operatorId);
    await this.database.transaction(queued(operatorId), async (tx) => {
      const known = await findWitnesses(tx, operatorId);
      const before = known.find((witness) => witness.key === key);
      if (before && author.keyId && before.url !== url)
        throw new Refusal(
          'already_exists',
          'This witness has another URL. Only the host can move a witness.',
        );
      // A reader of a signed note may refuse more than 16 signatures, and the operator's is one of them.
      if (!before && known.length >= MAX_WITNESSES) {
        throw new Refusal('limit_exceeded', `An operator may have ${MAX_WITNESSES} witnesses.`);
      }
      const now = await tx.now();
      const witness = { operatorId, key, url, addedAt: before?.addedAt ?? now, dueAt: now };
      await tx
        .repository(Witness)
        .upsert(this.keyring.signed(WITNESS_MAC, witness), ['operatorId', 'key']);
      await this.changes.record(tx, author, {
        subject: 'operator',
        subjectId: operatorId,
        action: 'witness_added',
        reason,
        before: before && { key, url: before.url },
        after: { key, url },
      });
    });
  }

  /** Removes the witnesses that match every given field of `which`. */
  remove(operatorId: string, which: { key?: string; url?: string }, reason?: string) {
    return this.database.transaction(queued(operatorId), async (tx) => {
      const removed = (await findWitnesses(tx, operatorId)).filter(
        ({ key, url }) => key === (which.key ?? key) && url === (which.url ?? url),
      );
      found(removed[0], `such witness of ${operatorId}`);
      for (const { key, url } of removed) {
        await tx.repository(Witness).delete({ operatorId, key });
        await tx.repository(CosignatureRow).delete({ operatorId, key });
        await this.changes.record(
          tx,
          ...hostChange(operatorId, {
            action: 'witness_removed',
            reason,
            before: { key, url },
          }),
        );
      }
      return removed;
    });
  }

  list(operatorId?: string) {
    return this.database.transaction(SNAPSHOT, async (tx) => {
      const cosignatures = await findCosignatures(tx, operatorId);
      return (await findWitnesses(tx, operatorId)).map(({ operatorId, key, url }) => ({
        operatorId,
        key,
        url,
        logs: cosignatures
          .filter((row) => row.operatorId === operatorId && row.key === key)
          .map(({ log, size, cosignedAt, refusal, lastError }) => ({
            log,
            size,
            cosignedAt,
            refusal,
            lastError,
          })),
      }));
    });
  }

  /** The latest checkpoint that any witness has cosigned, with every cosignature on it. */
  async getCosigned(log: LogId): Promise<SignedCheckpoint> {
    const all = await this.database.transaction(ORDINARY, (tx) =>
      findCosignatures(tx, log.operatorId),
    );
    const rows = all.filter((row) => row.log === log.name && row.line !== null);
    if (rows.length === 0) throw new Refusal('not_sealed', 'No witness has cosigned this log.');
    const size = Math.max(...rows.map((row) => row.size ?? 0));
    const checkpoint = await this.log.checkpoint(log, size);
    const lines = rows.flatMap((row) => (row.size === size ? row.line : []));
    return { ...checkpoint, note: checkpoint.note + lines.join('') };
  }
}
