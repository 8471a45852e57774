import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { wagerTotalsOf } from '../game/engine';
import type { Repeatable } from '../infra/http';
import type { SessionCaller } from '../operators';
import { BALANCE_TIMEOUT_SECONDS, balanceQueryFor, keyed } from '../wallet';
import { decideAction } from './decide/action';
import { decideBet } from './decide/bet';
import { STAKE_KIND_OF } from './decide/situation';
import { CommandsService, type Done } from './play/commands.service';
import { SituationsService } from './play/situations.service';
import { ReceiptsService } from './receipts/receipts.service';
import type { NewAction, NewRound } from './round-request.dto';
import { checkVisible, type Funds } from './round-view';
import type { RoundView } from './round.dto';
import { seatsOf } from './stored/stored-round';
import { instanceKeyOf } from './stored/table-instance.entity';
import { ViewsService } from './views.service';

/** Rounds as one player plays and sees them. */
@Injectable()
export class RoundsService {
  constructor(
    private readonly commands: CommandsService,
    private readonly situations: SituationsService,
    private readonly views: ViewsService,
    private readonly receipts: ReceiptsService,
  ) {}

  async bet(sender: SessionCaller, idempotencyKey: string, request: NewRound) {
    const key = keyed(sender, 'bet', idempotencyKey, { tableId: sender.tableId, request });
    const command = { instance: instanceKeyOf(sender), sender, key, stakes: true };
    return this.answer(
      sender,
      await this.commands.run(command, (situation) => decideBet(situation, sender, request)),
    );
  }

  async act(sender: SessionCaller, roundId: string, request: NewAction) {
    const command = {
      instance: instanceKeyOf(sender),
      sender,
      roundId,
      stakes: STAKE_KIND_OF.has(request.action),
    };
    return this.answer(
      sender,
      await this.commands.run(command, (situation) => decideAction(situation, sender, request)),
    );
  }

  async get(caller: SessionCaller, id: string): Promise<RoundView> {
    const situation = await this.situations.elsewhere(caller.operatorId, caller.playerId, id);
    checkVisible(situation, caller);
    return (await this.answer(caller, { situation, move: null })).body;
  }

  private async answer(caller: SessionCaller, done: Done): Promise<Repeatable<RoundView>> {
    const { situation, move } = done;
    const { round, config } = situation;
    const funds = await fundsAfter(caller, done);
    const body = this.views.build(move?.round ?? round, config.rules, caller.playerId, funds);
    body.receipt = move
      ? this.receipts.signCommitted(move.round, config)
      : await this.receipts.signStored(round, config);
    return { replayed: !move, body };
  }
}

async function fundsAfter(
  caller: SessionCaller,
  { situation, move, debit, credited }: Done,
): Promise<Funds> {
  const { round, provider, owed } = situation;
  const news = move?.round.events.slice(round.events.length) ?? [];
  const { staked, paid } = wagerTotalsOf(news, seatsOf(move?.round ?? round, caller.playerId));

  const credit = credited?.get(caller.playerId);
  if (credit) {
    const timeout = sleep(BALANCE_TIMEOUT_SECONDS * 1000, null, { ref: false });
    const delivery = await Promise.race([credit, timeout]);
    return delivery ? { balance: delivery.balance, owed } : { balance: null, owed: owed + paid };
  }
  if (debit) return { balance: debit.balance, owed };
  const balanceQuery = balanceQueryFor(caller, round.currency);
  return { balance: await provider.balance(balanceQuery, situation.balance - staked + paid), owed };
}
