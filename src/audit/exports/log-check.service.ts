import { Injectable } from '@nestjs/common';
import { leafHashOf, type RoundRecord } from '../../evidence';
import { toHex } from '../../game/fairness';
import { latestOf, secondsBetween } from '../../infra/common';
import { nodeHashes } from '../../infra/crypto';
import type { Transaction } from '../../infra/db';
import { roundLogOf, SealedLogService } from '../../log';
import type { ReplayCheck } from '../rounds/replay.dto';
import { ExportsRepository, type SealingProgress } from './exports.repository';

/** Well past the two seconds that sealing should take, so that a busy moment raises no alarm. */
const UNSEALED_SECONDS = 10;

const failed = (detail: string): ReplayCheck => ({ name: 'log', ok: false, detail });

@Injectable()
export class LogCheckService {
  constructor(
    private readonly sealed: SealedLogService,
    private readonly log: ExportsRepository,
  ) {}

  /** There is no check while a round is waiting its turn. */
  async check(
    tx: Transaction,
    record: RoundRecord,
  ): Promise<{ sealed: boolean; check: ReplayCheck | null }> {
    const { operator, id } = record;
    const progress = await this.log.findProgress(tx, operator, id);
    const hash = leafHashOf(nodeHashes, record);
    const { index } = progress;
    if (index === null)
      return { sealed: false, check: whileUnsealed(progress, record, toHex(hash)) };
    return { sealed: true, check: await this.whenSealed(tx, operator, { index, hash }) };
  }

  private async whenSealed(
    tx: Transaction,
    operatorId: string,
    leaf: { index: number; hash: Uint8Array },
  ) {
    const { head, isHeld } = await this.sealed.holds(tx, roundLogOf(operatorId), leaf);
    if (!head) return failed('The last checkpoint is not one that this server signed.');
    const place = `leaf ${leaf.index} of the log, under the checkpoint of size ${head.size}`;
    if (isHeld) {
      return { name: 'log', ok: true, detail: `The record is ${place}.` };
    }
    return failed(`The record is not ${place}: it or the log was altered after sealing.`);
  }
}

function whileUnsealed(
  progress: SealingProgress,
  { endedAt }: RoundRecord,
  hash: string,
): ReplayCheck | null {
  const { queuedHash, refusal, halt, now, resumedAt } = progress;
  if (refusal) return failed(`The sealer refused this round. ${refusal}`);
  if (queuedHash === null) return failed('The round is neither in the log nor waiting for it.');
  if (queuedHash !== hash)
    return failed('The record differs from the one hashed when the round ended.');
  if (halt) return failed(`The sealer has stopped. ${halt}`);
  const waited = Math.floor(secondsBetween(latestOf(endedAt, resumedAt), now));
  return waited < UNSEALED_SECONDS
    ? null
    : failed(`The round has waited ${waited} s and is not sealed.`);
}
