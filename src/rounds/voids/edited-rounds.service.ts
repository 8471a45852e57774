import { Injectable } from '@nestjs/common';
import { formatOf } from '../../evidence';
import { toHex } from '../../game/fairness';
import { latestOf, type Time } from '../../infra/common';
import { Database, only, queued, type Transaction } from '../../infra/db';
import { type Author, ChangesService } from '../../operators';
import { replaceUsages } from '../../players';
import { returnChipsOf } from '../../promotions';
import {
  type CallWager,
  closingPosting,
  postEntry,
  queueCredits,
  WalletsService,
} from '../../wallet';
import { unknownFormat } from '../decide/play-state';
import { voiding } from '../decide/void';
import { lockInstance } from '../instances.repository';
import { SeedsService } from '../seeds.service';
import { insertRounds, queueLeaves } from '../stored/ended-rounds';
import { linesOf } from '../stored/event-lines';
import type { EndedRound, PackedPlayer } from '../stored/round.entity';
import { packPlayers, roundIn, unpackPlayers } from '../stored/stored-round';
import type { InstanceKey, InstanceState } from '../stored/table-instance.entity';
import { findStakes, type Taken } from './stakes.repository';

export interface Void extends Author {
  roundId: string;
  reason: string;
  /** Credits to an operator's wallet are kept for review instead of being sent. */
  holdsCredits?: boolean;
}

/** Voids a round whose row cannot be believed. It goes by the ledger alone, and plays nothing. */
@Injectable()
export class EditedRoundsService {
  constructor(
    private readonly database: Database,
    private readonly wallets: WalletsService,
    private readonly seeds: SeedsService,
    private readonly changes: ChangesService,
  ) {}

  /** False if it has ended meanwhile. */
  refund(key: InstanceKey, order: Void): Promise<boolean> {
    const { operatorId, roundId } = order;
    return this.database.transaction(queued(operatorId), async (tx) => {
      const instance = only(await lockInstance(tx, key));
      if (instance.roundId !== roundId) return false;
      if (!formatOf(instance.format)) throw unknownFormat(roundId, instance.format);

      const taken = await findStakes(tx, operatorId, roundId);
      const endedAt = latestOf(await tx.now(), ...taken.map(({ lastAt }) => lastAt));
      const cleared = await this.seeds.clear(tx, instance);
      for (const stakes of taken) await this.giveBack(tx, stakes, order, endedAt);
      const { nextRoundId, nextServerSeedHash } = cleared;
      const seed = this.seeds.open(instance);
      const round = {
        ...voided(instance, taken, order, endedAt),
        serverSeed: seed && toHex(seed.bytes),
        nextRoundId,
        nextServerSeedHash,
      };
      await tx.rows([
        insertRounds(operatorId, [round]),
        returnChipsOf(operatorId, roundId, endedAt),
      ]);
      // Without a MAC, the sealer sets it aside and raises the alarm.
      await tx.rows(queueLeaves(operatorId, [{ roundId, endedAt, leafHash: '', mac: '' }]));
      await this.changes.record(tx, order, voiding(roundId, order.reason));
      return true;
    });
  }

  private async giveBack(
    tx: Transaction,
    { staked, walletId, bet, entryIds, ...owner }: Taken,
    order: Void,
    at: Time,
  ): Promise<void> {
    const { operatorId, roundId, holdsCredits: held } = order;
    if (owner.external && !walletId)
      throw new Error(`round ${roundId} has lost the debit that names its wallet`);
    const refund = closingPosting({ ...owner, roundId, at }, 'refund', { staked, paid: staked });
    await postEntry(tx, refund);
    // The next stake counts the player's usage again from the ledger.
    await replaceUsages(tx, operatorId, owner.playerId, []);
    const context = { sessionId: bet?.sessionId, gameId: bet?.gameId, tableId: bet?.tableId };
    const details = { ...context, debitIds: entryIds, wagers: refundedWagers(staked, bet) };
    const credits = this.wallets.getProvider(walletId).creditsFor([refund], () => details);
    await tx.rows(
      queueCredits(
        operatorId,
        credits.map((credit) => ({ ...credit, held })),
      ),
    );
  }
}

/** The ledger does not tell wagers apart, so all the cash counts as `main`. */
function refundedWagers(amount: number, bet: Taken['bet']): CallWager[] {
  const chips = (Array.isArray(bet?.wagers) ? bet.wagers : []).flatMap(({ wager, grantId }) =>
    wager === 'free_chip' ? { wager, amount: 0, grantId } : [],
  );
  return amount > 0 ? [...chips, { wager: 'main', amount }] : chips;
}

/** What was there is kept as evidence. Where an edit left nothing, the row still needs a value. */
function voided(instance: InstanceState, taken: Taken[], order: Void, endedAt: Time): EndedRound {
  const refunded = taken.reduce((sum, { staked }) => sum + staked, 0);
  const ending = linesOf([{ seq: 0, type: 'round_voided', at: endedAt }]);
  return {
    ...roundIn(instance),
    startedAt: instance.startedAt ?? endedAt,
    tableVersion: instance.tableVersion ?? 0,
    gameId: instance.gameId ?? '',
    currency: instance.currency ?? '',
    serverSeedHash: instance.serverSeedHash ?? '',
    status: 'void',
    endedAt,
    staked: refunded,
    paid: refunded,
    voidReason: order.reason,
    voidKeyId: order.keyId,
    players: refundedPlayers(instance.players, taken),
    wagers: taken.map(({ playerId, staked }) => [playerId, 0, 'main', staked, staked]),
    events: `${instance.events ?? ''}${ending}`,
  };
}

function refundedPlayers(stored: PackedPlayer[] | null, taken: Taken[]): PackedPlayer[] {
  const players = new Map(unpackPlayers(stored).map((player) => [player.playerId, player]));
  return packPlayers(
    [...players.values()].map((player) => {
      const staked = taken.find(({ playerId }) => playerId === player.playerId)?.staked ?? 0;
      return { ...player, staked, paid: staked };
    }),
  );
}
