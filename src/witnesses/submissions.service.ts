import { Injectable } from '@nestjs/common';
import { LOG_NAMES, parseWitnessKey, type SignedCheckpoint } from '../evidence';
import type { Time } from '../infra/common';
import { Logger } from '../infra/config';
import { Keyring, nodeHashes } from '../infra/crypto';
import { Database, queued, RestoreGuard, SNAPSHOT } from '../infra/db';
import { Scheduler } from '../infra/jobs';
import { booksOf, type LogId, roundLogOf, SealedLogService, SealerService } from '../log';
import type { CosignatureRow } from './cosignature.entity';
import { submit, type WitnessAnswer } from './protocol';
import { type Witness, WITNESS_MAC } from './witness.entity';
import { WitnessesRepository } from './witnesses.repository';

/** A log that has not grown is submitted too, which keeps its cosignatures fresh. */
const EVERY_SECONDS = 15;
const MAX_UNDER_WAY = 200;
const MAX_CONFLICTS = 2;

/** Submits both logs' checkpoints to their witnesses, far from the path of play. */
@Injectable()
export class SubmissionsService {
  private readonly underWay = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly witnesses: WitnessesRepository,
    private readonly sealed: SealedLogService,
    private readonly sealer: SealerService,
    private readonly scheduler: Scheduler,
    private readonly guard: RestoreGuard,
    private readonly logger: Logger,
  ) {
    scheduler.everyUnlessHalted(1000, 'submitting to witnesses', () => this.submitDue());
  }

  private async submitDue(): Promise<void> {
    const room = Math.min(20, MAX_UNDER_WAY - this.underWay.size);
    const due = await this.witnesses.claimDue(room, EVERY_SECONDS);
    for (const operatorId of new Set(due.map((witness) => witness.operatorId))) {
      if (this.underWay.has(operatorId)) continue;
      this.underWay.add(operatorId);
      const theirs = due.filter((witness) => witness.operatorId === operatorId);
      const work = this.submitAll(operatorId, theirs).finally(() =>
        this.underWay.delete(operatorId),
      );
      void this.scheduler.detach('submitting to witnesses', work);
    }
  }

  private async submitAll(operatorId: string, witnesses: Witness[]): Promise<void> {
    await this.sealer.mark(operatorId);
    const { before, checkpoints } = await this.database.transaction(SNAPSHOT, async (tx) => ({
      before: await this.witnesses.findCosignatures(tx, operatorId),
      checkpoints: {
        rounds: await this.sealed.checkpoint(roundLogOf(operatorId), undefined, tx),
        books: await this.sealed.checkpoint(booksOf(operatorId), undefined, tx),
      },
    }));
    const answers = await Promise.all(
      witnesses.flatMap((witness) =>
        LOG_NAMES.map(async (log) => {
          const { key } = witness;
          const blank = {
            operatorId,
            key,
            log,
            size: null,
            line: null,
            cosignedAt: null,
            refusal: null,
            lastError: null,
          };
          const row = before.find((each) => each.key === key && each.log === log) ?? blank;
          const verdict = await this.ask(
            witness,
            { operatorId, name: log },
            checkpoints[log],
            row.size ?? 0,
          );
          return { row, verdict, size: checkpoints[log].size };
        }),
      ),
    );
    await this.database.transaction(queued(`${operatorId}/witnesses`), async (tx) => {
      const now = await tx.now();
      await this.witnesses.saveCosignatures(
        tx,
        operatorId,
        answers.map(({ row, verdict, size }) => this.after(row, verdict, size, now)),
      );
    });
  }

  private async ask(
    witness: Witness,
    log: LogId,
    checkpoint: SignedCheckpoint,
    lastSize: number,
  ): Promise<FinalAnswer> {
    const key = parseWitnessKey(nodeHashes, witness.key);
    if (!key || !this.keyring.isAuthentic(WITNESS_MAC, witness)) {
      return { result: 'refused', cause: 'its row was edited in the database: add it again' };
    }
    const { size, note } = checkpoint;
    let oldSize = Math.min(lastSize, size);
    for (let conflicts = 0; conflicts <= MAX_CONFLICTS; conflicts++) {
      const { proof } = await this.sealed.proveConsistency(log, {
        fromSize: oldSize,
        toSize: size,
      });
      this.guard.checkNotHalted();
      const verdict = await submit(witness.url, key, { oldSize, proof, note });
      if (verdict.result !== 'conflict') return verdict;
      oldSize = verdict.size;
      if (oldSize <= size) continue;
      // Another server may have submitted a later checkpoint meanwhile.
      if (oldSize <= (await this.sealed.checkpoint(log)).size) break;
      return {
        result: 'refused',
        cause: `it has cosigned a log of ${oldSize}, and this one has only ${size}`,
      };
    }
    return { result: 'away', cause: 'its size keeps changing' };
  }

  private after(
    row: CosignatureRow,
    outcome: FinalAnswer,
    size: number,
    now: Time,
  ): CosignatureRow {
    if (outcome.result === 'cosigned') {
      return { ...row, size, line: outcome.line, cosignedAt: now, refusal: null, lastError: null };
    }
    const { cause } = outcome;
    const about = { operatorId: row.operatorId, witness: row.key, log: row.log, cause };
    if (outcome.result === 'away') {
      if (!row.lastError) this.logger.warn(about, 'a witness is away');
      return { ...row, lastError: cause };
    }
    if (!row.refusal) this.logger.error(about, 'a witness refused a checkpoint');
    return { ...row, refusal: cause, lastError: null };
  }
}

type FinalAnswer = Exclude<WitnessAnswer, { result: 'conflict' }>;
