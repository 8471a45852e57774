import { Injectable } from '@nestjs/common';
import { LOG_NAMES, parseWitnessKey, type SignedCheckpoint } from '../evidence';
import { groupBy, type Time } from '../infra/common';
import { Logger } from '../infra/config';
import { Keyring, nodeHashes } from '../infra/crypto';
import { Database, queued, RestoreGuard, SNAPSHOT } from '../infra/db';
import { Scheduler } from '../infra/jobs';
import { booksOf, roundLogOf, SealedLogService, SealerService } from '../log';
import type { CosignatureRow } from './cosignature.entity';
import { refused, submit, type WitnessAnswer } from './protocol';
import { type Witness, WITNESS_MAC } from './witness.entity';
import { claimDueWitnesses, findCosignatures, saveCosignatures } from './witnesses.repository';

/** A log that has not grown is submitted too, which keeps its cosignatures fresh. */
const EVERY_SECONDS = 15;
const MAX_UNDER_WAY = 200;
const MAX_CONFLICTS = 2;

const NEVER_ASKED = { size: null, line: null, cosignedAt: null, refusal: null, lastError: null };

type FinalAnswer = Exclude<WitnessAnswer, { result: 'conflict' }>;

/** Submits both logs' checkpoints to their witnesses. Play never waits for this. */
@Injectable()
export class SubmissionsService {
  private readonly underWay = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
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
    const due = await claimDueWitnesses(this.database, room, EVERY_SECONDS);
    for (const [operatorId, witnesses] of groupBy(due, (witness) => witness.operatorId)) {
      if (this.underWay.has(operatorId)) continue;
      this.underWay.add(operatorId);
      const work = this.submitAll(operatorId, witnesses).finally(() =>
        this.underWay.delete(operatorId),
      );
      void this.scheduler.detach('submitting to witnesses', work);
    }
  }

  private async submitAll(operatorId: string, witnesses: Witness[]): Promise<void> {
    await this.sealer.mark(operatorId);
    const { before, checkpoints } = await this.database.transaction(SNAPSHOT, async (tx) => ({
      before: await findCosignatures(tx, operatorId),
      checkpoints: {
        rounds: await this.sealed.checkpoint(roundLogOf(operatorId), undefined, tx),
        books: await this.sealed.checkpoint(booksOf(operatorId), undefined, tx),
      },
    }));
    const answers = await Promise.all(
      witnesses.flatMap((witness) =>
        LOG_NAMES.map(async (log) => {
          const { key } = witness;
          const stored = before.find((each) => each.key === key && each.log === log);
          const row = stored ?? { operatorId, key, log, ...NEVER_ASKED };
          return { row, answer: await this.ask(witness, row, checkpoints[log]) };
        }),
      ),
    );
    await this.database.transaction(queued(`${operatorId}/witnesses`), async (tx) => {
      const now = await tx.now();
      const rows = answers.map(({ row, answer }) =>
        this.applyAnswer(row, answer, checkpoints[row.log].size, now),
      );
      await saveCosignatures(tx, operatorId, rows);
    });
  }

  private async ask(
    witness: Witness,
    last: CosignatureRow,
    { size, note }: SignedCheckpoint,
  ): Promise<FinalAnswer> {
    const key = parseWitnessKey(nodeHashes, witness.key);
    if (!key || !this.keyring.isAuthentic(WITNESS_MAC, witness)) {
      return refused('its row was edited in the database: add it again');
    }
    const log = { operatorId: last.operatorId, name: last.log };
    let oldSize = Math.min(last.size ?? 0, size);
    for (let conflicts = 0; conflicts <= MAX_CONFLICTS; conflicts++) {
      const sizes = { fromSize: oldSize, toSize: size };
      const { proof } = await this.sealed.proveConsistency(log, sizes);
      this.guard.checkNotHalted();
      const answer = await submit(witness.url, key, { oldSize, proof, note });
      if (answer.result !== 'conflict') return answer;
      oldSize = answer.size;
      if (oldSize <= size) continue;
      // Another server may have submitted a later checkpoint meanwhile.
      if (oldSize <= (await this.sealed.checkpoint(log)).size) break;
      return refused(`it has cosigned a log of ${oldSize}, and this one has only ${size}`);
    }
    return { result: 'away', cause: 'its size keeps changing' };
  }

  private applyAnswer(row: CosignatureRow, answer: FinalAnswer, size: number, now: Time) {
    if (answer.result === 'cosigned') {
      return { ...row, size, line: answer.line, cosignedAt: now, refusal: null, lastError: null };
    }
    const { cause } = answer;
    const about = { operatorId: row.operatorId, witness: row.key, log: row.log, cause };
    if (answer.result === 'away') {
      if (!row.lastError) this.logger.warn(about, 'a witness is away');
      return { ...row, lastError: cause };
    }
    if (!row.refusal) this.logger.error(about, 'a witness refused a checkpoint');
    return { ...row, refusal: cause, lastError: null };
  }
}
