import { Injectable } from '@nestjs/common';
import { Conflict } from '../../platform/database/faults';
import type { Player } from '../../sessions/player.entity';
import { Protection } from '../../sessions/protection';
import { checkCovered } from '../../wallet/postings';
import { type LoadedRound, RoundReader } from '../stored/round-reader';

/**
 * Judges a stake before any card is drawn, so that a refusal says nothing of the shoe.
 * It takes several reads. Were a repeat of the same request to commit between them, the stake
 * would count twice and be refused, so each read checks that the one before still stands.
 */
@Injectable()
export class Stakes {
  constructor(
    private readonly protection: Protection,
    private readonly reader: RoundReader,
  ) {}

  async stakerIn({ round }: LoadedRound, playerId: string): Promise<Player> {
    const player = await this.protection.player(round.operatorId, playerId);
    if (player.blocked || player.limits.length > 0) {
      const latest = await this.reader.load(round.operatorId, round.id);
      if (latest.round.version !== round.version) throw new Conflict();
    }
    return player;
  }

  async check(player: Player, { round, balance, now }: LoadedRound, amount: number): Promise<void> {
    const refusal = await this.protection.limitRefusing(player, round.currency, amount, now);
    if (refusal) {
      const latest = await this.protection.player(player.operatorId, player.id);
      throw latest.version === player.version ? refusal : new Conflict();
    }
    // An operator's wallet gives its own answer when it is debited.
    if (!round.walletId) checkCovered(balance, amount);
  }
}
