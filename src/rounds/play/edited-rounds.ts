import { Injectable } from '@nestjs/common';
import type { Author } from '../../access/caller';
import { Database, type Transaction } from '../../platform/database/database';
import { sql, verbatim } from '../../platform/database/sql';
import { found, Refusal } from '../../platform/refusal';
import { latestOf, type Time } from '../../platform/time';
import { creditFor, queueCredits } from '../../wallet/external/outbox';
import { IS_CLOSING } from '../../wallet/ledger-entry.entity';
import { closingPosting, post } from '../../wallet/postings';
import type { WalletKey } from '../../wallet/wallet.entity';
import { Seeds } from '../seeds';
import type { RoundRow } from '../stored/round.entity';

export interface Void extends Author {
  roundId: string;
  reason: string;
  /** Credits to an operator's wallet are kept for review instead of being sent. */
  holdsCredits: boolean;
}

/** What the ledger took from one player, and has not given back. */
interface Taken extends WalletKey {
  staked: number;
  lastAt: Time;
  external: boolean;
  walletId: string | null;
}

export function needsVoiding({ status }: Pick<RoundRow, 'status'>): boolean {
  if (status === 'settled') throw new Refusal('round_over', 'A settled round cannot be voided.');
  return status !== 'void';
}

/** Voids a round whose rows cannot be believed. It goes by the ledger alone, and plays nothing. */
@Injectable()
export class EditedRounds {
  constructor(
    private readonly database: Database,
    private readonly seeds: Seeds,
  ) {}

  /** False if it was void already. */
  refund(order: Void): Promise<boolean> {
    const { operatorId, roundId, holdsCredits: held } = order;
    return this.database.transactionAbout(operatorId, async (tx) => {
      const [row] = await tx.rows(sql<RoundRow>`
        SELECT id, operator_id, status, encrypted_seed FROM rounds
        WHERE (operator_id, id) = (${operatorId}, ${roundId}) FOR NO KEY UPDATE`);
      const round = found(row, `round ${roundId}`);
      if (!needsVoiding(round)) return false;

      const taken = await tx.rows(sql<Taken>`
        SELECT e.operator_id, e.player_id, e.currency, e.external, sum(e.in_play)::bigint AS staked,
               max(e.at) AS last_at, min(debit.wallet_id::text) AS wallet_id
        FROM ledger_entries e LEFT JOIN wallet_calls debit ON debit.id = e.id
        WHERE (e.operator_id, e.round_id) = (${operatorId}, ${roundId})
        GROUP BY 1, 2, 3, 4 HAVING NOT bool_or(${verbatim(IS_CLOSING)})`);
      const at = latestOf(await tx.now(), ...taken.map(({ lastAt }) => lastAt));
      for (const { staked, walletId, ...owner } of taken) {
        const refund = closingPosting({ ...owner, roundId, at }, 'refund', {
          staked,
          paid: staked,
        });
        await tx.rows(post([refund]));
        if (!refund.external) continue;
        if (!walletId) throw new Error(`round ${roundId} has lost the debit that names its wallet`);
        await tx.rows(queueCredits([{ ...creditFor(walletId, roundId, refund), held }]));
      }
      await close(tx, order, at, this.seeds.seedOf(round)?.toString('hex') ?? '');
      return true;
    });
  }
}

/** The leaf has no MAC, so the sealer sets it aside and raises the alarm. */
function close(tx: Transaction, order: Void, at: Time, serverSeed: string) {
  const { operatorId, roundId, reason, keyId } = order;
  return tx.rows(sql`
    WITH refunds AS (
      SELECT player_id, amount FROM ledger_entries WHERE round_id = ${roundId} AND kind = 'refund'
    ), ended AS (
      UPDATE rounds
      SET status = 'void', version = version + 1, ended_at = ${at}, deadline = NULL, claimed_until = NULL,
          mac = NULL, encrypted_seed = NULL, server_seed = decode(${serverSeed}, 'hex'),
          void_reason = ${reason}, void_key_id = ${keyId},
          (staked, paid) = (SELECT sum, sum FROM (SELECT coalesce(sum(amount), 0) AS sum FROM refunds) total)
      WHERE id = ${roundId}
    ), paid AS (
      UPDATE round_players p
      SET listed_at = ${at}, (staked, paid) = (
        SELECT coalesce(sum(amount), 0), coalesce(sum(amount), 0) FROM refunds WHERE player_id = p.player_id)
      WHERE round_id = ${roundId} AND paid IS NULL
    ), told AS (
      INSERT INTO round_events (round_id, operator_id, seq, type, at)
      SELECT ${roundId}, ${operatorId}, coalesce(max(seq) + 1, 0), 'round_voided', ${at}
      FROM round_events WHERE round_id = ${roundId}
    )
    INSERT INTO seal_queue (round_id, operator_id, ended_at, leaf_hash, mac)
    VALUES (${roundId}, ${operatorId}, ${at}, '', '') ON CONFLICT DO NOTHING`);
}
