import { leafHashOf, type RoundRecord, type TreeHead } from '../../evidence';
import { toHex } from '../../game/fairness';
import { latestOf, secondsBetween, type Time } from '../../infra/common';
import { nodeHashes } from '../../infra/crypto';
import { NOW, only, type Reader, RESUMED_AT, sql } from '../../infra/db';
import { roundLogOf, type SealedLogService } from '../../log';
import type { ReplayCheck } from './replay.dto';

/** Sealing should take two seconds. This is much longer, so that a busy moment raises no alarm. */
const UNSEALED_SECONDS = 10;

/** How far a round has come on its way into the log. */
interface SealingProgress {
  index: number | null;
  queuedHash: string | null;
  refusal: string | null;
  halt: string | null;
  now: Time;
}

function sealingProgress({ operator, id }: RoundRecord) {
  const ofRound = sql`operator_id = ${operator} AND round_id = ${id}`;
  return sql<SealingProgress>`
    SELECT (SELECT index FROM log_leaves WHERE ${ofRound}), (SELECT detail FROM log_faults WHERE operator_id = ${operator}) AS halt,
           (SELECT leaf_hash FROM seal_queue WHERE ${ofRound}) AS queued_hash, (SELECT refusal FROM seal_queue WHERE ${ofRound}), ${NOW} AS now`;
}

const failed = (detail: string): ReplayCheck => ({ name: 'log', ok: false, detail });

/** Checks that the record is in the log. `check` is null while the round is still waiting normally. */
export async function checkLog(tx: Reader, log: SealedLogService, record: RoundRecord) {
  const progress = only(await tx.rows(sealingProgress(record)));
  const { index } = progress;
  const hash = leafHashOf(nodeHashes, record);
  if (index === null) {
    // Nothing can be sealed during an outage, so the wait starts again after one.
    const since = latestOf(record.endedAt, only(await tx.rows(RESUMED_AT)).resumedAt);
    return { sealed: false, check: checkWaiting(progress, toHex(hash), since) };
  }
  const { head, isHeld } = await log.holds(tx, roundLogOf(record.operator), { index, hash });
  return { sealed: true, check: describeInclusion(index, head, isHeld) };
}

function describeInclusion(index: number, head: TreeHead | null, isHeld: boolean): ReplayCheck {
  if (!head) return failed('The last checkpoint is not one that this server signed.');
  const place = `leaf ${index} of the log, under the checkpoint of size ${head.size}`;
  if (isHeld) return { name: 'log', ok: true, detail: `The record is ${place}.` };
  return failed(`The record is not ${place}: it or the log was altered after sealing.`);
}

function checkWaiting(progress: SealingProgress, hash: string, since: Time): ReplayCheck | null {
  const { queuedHash, refusal, halt, now } = progress;
  if (refusal) return failed(`The sealer refused this round. ${refusal}`);
  if (queuedHash === null) return failed('The round is neither in the log nor waiting for it.');
  if (queuedHash !== hash)
    return failed('The record differs from the one hashed when the round ended.');
  if (halt) return failed(`The sealer has stopped. ${halt}`);
  const waited = Math.floor(secondsBetween(since, now));
  if (waited < UNSEALED_SECONDS) return null;
  return failed(`The round has waited ${waited} s and is not sealed.`);
}
