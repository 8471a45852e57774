import { Injectable } from '@nestjs/common';
import { toBase64 } from '../../evidence/bytes';
import type { SignedCheckpoint } from '../../evidence/checkpoint';
import { consistencyPlan, inclusionPlan } from '../../evidence/proofs';
import { Database } from '../../platform/database/database';
import { invalidField, Refusal } from '../../platform/refusal';
import { RoundsRepository } from '../../rounds/rounds.repository';
import type { ConsistencyProof, ConsistencyQuery, InclusionProof } from './log.dto';
import { LogRepository } from './log.repository';
import { NotaryService } from './notary.service';
import { asBase64, proofFor } from './stored-tree';

@Injectable()
export class SealedLogService {
  constructor(
    private readonly database: Database,
    private readonly log: LogRepository,
    private readonly rounds: RoundsRepository,
    private readonly notary: NotaryService,
  ) {}

  async checkpoint(operatorId: string): Promise<SignedCheckpoint> {
    const row = await this.database.read((tx) => this.log.latestCheckpoint(tx, operatorId));
    return this.notary.asStored(operatorId, row);
  }

  async inclusion(operatorId: string, roundId: string): Promise<InclusionProof> {
    const leaf = await this.database.read(async (tx) => {
      await this.rounds.statusOf(tx, operatorId, roundId);
      return this.log.leafOf(tx, operatorId, roundId);
    });
    const checkpoint = await this.checkpoint(operatorId);
    if (!leaf || leaf.index < 0 || leaf.index >= checkpoint.size) {
      throw new Refusal('not_sealed', 'A round enters the log within two seconds of its end.');
    }
    const { index, hashes } = leaf;
    const proof = await proofFor(this.database, operatorId, inclusionPlan(index, checkpoint.size));
    return {
      index,
      leafHash: toBase64(Buffer.from(hashes, 'hex').subarray(0, 32)),
      proof: asBase64(proof),
      checkpoint,
    };
  }

  async consistency(operatorId: string, query: ConsistencyQuery): Promise<ConsistencyProof> {
    const { size } = await this.checkpoint(operatorId);
    const { fromSize, toSize = size } = query;
    const largest = Math.max(fromSize, toSize);
    if (largest > size)
      throw new Refusal('not_sealed', `The log holds ${size} rounds, not ${largest}.`);
    if (fromSize > toSize) throw invalidField('fromSize', 'must not be above toSize');
    const proof = await proofFor(this.database, operatorId, consistencyPlan(fromSize, toSize));
    return { fromSize, toSize, proof: asBase64(proof) };
  }
}
