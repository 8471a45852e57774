import { Injectable } from '@nestjs/common';
import { toBase64 } from '../../evidence/bytes';
import type { SignedCheckpoint } from '../../evidence/checkpoint';
import { consistencyPlan, inclusionPlan } from '../../evidence/proofs';
import { Database } from '../../platform/database/database';
import { sql } from '../../platform/database/sql';
import { found, invalidField, Refusal } from '../../platform/refusal';
import type { ConsistencyProof, ConsistencyQuery, InclusionProof } from './log.dto';
import { Notary } from './notary';
import { asBase64, proofFor } from './stored-tree';

@Injectable()
export class SealedLog {
  constructor(
    private readonly database: Database,
    private readonly notary: Notary,
  ) {}

  checkpoint(operatorId: string): Promise<SignedCheckpoint> {
    return this.notary.latest(this.database, operatorId);
  }

  async inclusion(operatorId: string, roundId: string): Promise<InclusionProof> {
    const [row] = await this.database.rows(sql<{ index: number | null; leafHash: string }>`
      SELECT l.index, substring(l.hashes FOR 32) AS leaf_hash FROM rounds r
      LEFT JOIN log_leaves l ON (l.round_id, l.operator_id) = (r.id, r.operator_id)
      WHERE (r.operator_id, r.id) = (${operatorId}, ${roundId})`);
    const { index, leafHash } = found(row, `round ${roundId}`);
    const checkpoint = await this.checkpoint(operatorId);
    if (index === null || index < 0 || index >= checkpoint.size) {
      throw new Refusal('not_sealed', 'A round enters the log within two seconds of its end.');
    }
    const proof = await proofFor(this.database, operatorId, inclusionPlan(index, checkpoint.size));
    return {
      index,
      leafHash: toBase64(Buffer.from(leafHash, 'hex')),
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
