import { Injectable } from '@nestjs/common';
import { leafHashOf } from '../../evidence/leaf';
import { inclusionPlan, verifyInclusion } from '../../evidence/proofs';
import type { RoundRecord } from '../../evidence/record';
import { toHex } from '../../fairness/seeds';
import { only, type Transaction } from '../../platform/database/database';
import { NOW, sql } from '../../platform/database/sql';
import { nodeHashes } from '../../platform/node-hashes';
import { latestOf, secondsBetween, type Time } from '../../platform/time';
import type { ReplayCheck } from '../rounds/replay.dto';
import { Notary } from './notary';
import { proofFor } from './stored-tree';

interface Standing {
  index: number | null;
  queuedHash: string | null;
  refusal: string | null;
  halt: string | null;
  now: Time;
  /** The end of the last outage, during which nothing could be sealed. */
  resumedAt: Time;
}

/** Well past the two seconds that sealing should take, so that a busy moment raises no alarm. */
const OVERDUE_SECONDS = 10;

const failed = (detail: string): ReplayCheck => ({ name: 'log', ok: false, detail });

@Injectable()
export class LogCheck {
  constructor(private readonly notary: Notary) {}

  /** There is no check while a round is waiting its turn. */
  async of(
    tx: Transaction,
    record: RoundRecord,
  ): Promise<{ sealed: boolean; check: ReplayCheck | null }> {
    const { operator, id } = record;
    const standing = only(
      await tx.rows(sql<Standing>`
        SELECT (SELECT index FROM log_leaves WHERE (operator_id, round_id) = (${operator}, ${id})),
               (SELECT detail FROM log_faults WHERE operator_id = ${operator}) AS halt,
               q.leaf_hash AS queued_hash, q.fault AS refusal, ${NOW} AS now,
               (SELECT resumed_at FROM heartbeat)
        FROM (SELECT) one LEFT JOIN seal_queue q ON q.round_id = ${id}`),
    );
    const hash = leafHashOf(nodeHashes, record);
    const { index } = standing;
    if (index === null)
      return { sealed: false, check: whileUnsealed(standing, record, toHex(hash)) };
    return { sealed: true, check: await this.whenSealed(tx, operator, { index, hash }) };
  }

  private async whenSealed(
    tx: Transaction,
    operatorId: string,
    leaf: { index: number; hash: Uint8Array },
  ) {
    const head = this.notary.recognise(operatorId, await this.notary.latest(tx, operatorId));
    if (!head) return failed('The last checkpoint is not one that this server signed.');
    const place = `leaf ${leaf.index} of the log, under the checkpoint of size ${head.size}`;
    const isWithin = leaf.index >= 0 && leaf.index < head.size;
    const proof =
      isWithin && (await proofFor(tx, operatorId, inclusionPlan(leaf.index, head.size)));
    if (proof && verifyInclusion(nodeHashes, leaf, head, proof)) {
      return { name: 'log', ok: true, detail: `The record is ${place}.` };
    }
    return failed(`The record is not ${place}: it or the log was altered after sealing.`);
  }
}

function whileUnsealed(
  standing: Standing,
  { endedAt }: RoundRecord,
  hash: string,
): ReplayCheck | null {
  const { queuedHash, refusal, halt, now, resumedAt } = standing;
  if (refusal) return failed(`The sealer refused this round. ${refusal}`);
  if (queuedHash === null) return failed('The round is neither in the log nor waiting for it.');
  if (queuedHash !== hash)
    return failed('The record differs from the one hashed when the round ended.');
  if (halt) return failed(`The sealer has stopped. ${halt}`);
  const waited = Math.floor(secondsBetween(latestOf(endedAt, resumedAt), now));
  return waited < OVERDUE_SECONDS
    ? null
    : failed(`The round has waited ${waited} s and is not sealed.`);
}
