import { Injectable } from '@nestjs/common';
import { Subject } from 'rxjs';
import { withTimeout } from '../infra/common';
import type { Repeatable } from '../infra/http';
import type { SessionCaller } from '../operators';
import {
  afterPosting,
  BALANCE_TIMEOUT_SECONDS,
  balanceQueryFor,
  type Balances,
  hashIdempotencyKey,
  NO_BALANCE,
  type WalletSnapshot,
  withVersion,
} from '../wallet';
import { type CommandResult, CommandsService } from './play/commands.service';
import { PlayStateService } from './play/play-state.service';
import { ReceiptsService } from './receipts/receipts.service';
import type { NewAction, NewRound } from './round-request.dto';
import { checkVisible, type Funds } from './round-view';
import type { RoundView } from './round.dto';
import { instanceKeyOf } from './stored/table-instance.entity';
import { ViewsService } from './views.service';

export interface CommittedCommand {
  sessionId: string;
  view: RoundView;
  /** The version of the table instance after the command. */
  version: number;
  nextRoundId: string;
}

/** Rounds as one player plays and sees them. */
@Injectable()
export class RoundsService {
  /** What this server has just committed and answered, for its own streams. */
  readonly committed = new Subject<CommittedCommand>();

  constructor(
    private readonly commands: CommandsService,
    private readonly states: PlayStateService,
    private readonly views: ViewsService,
    private readonly receipts: ReceiptsService,
  ) {}

  async bet(sender: SessionCaller, idempotencyKey: string, request: NewRound) {
    const key = hashIdempotencyKey(sender, 'bet', idempotencyKey, {
      tableId: sender.tableId,
      request,
    });
    const instance = instanceKeyOf(sender);
    return this.reply(
      sender,
      await this.commands.run({ type: 'bet', instance, sender, key, request }),
    );
  }

  async act(sender: SessionCaller, roundId: string, request: NewAction) {
    const instance = instanceKeyOf(sender);
    return this.reply(
      sender,
      await this.commands.run({ type: 'action', instance, sender, roundId, request }),
    );
  }

  async get(caller: SessionCaller, id: string): Promise<RoundView> {
    const state = await this.states.loadPastRound(caller.operatorId, id, caller.playerId);
    checkVisible(state, caller);
    return (await this.reply(caller, { state })).body;
  }

  private async reply(
    caller: SessionCaller,
    result: CommandResult,
  ): Promise<Repeatable<RoundView>> {
    const { state, saved } = result;
    const { round, config } = state;
    const body = this.views.build(
      saved ?? round,
      config.rules,
      caller.playerId,
      await fundsAfter(caller, result),
    );
    body.receipt = saved
      ? this.receipts.signCommitted(saved, config)
      : await this.receipts.signStored(round, config);
    if (saved && state.kind === 'playable') {
      const view = state.provider.external ? { ...body, ...NO_BALANCE } : body;
      const [{ sessionId }, { nextRoundId }] = [caller, saved];
      this.committed.next({ sessionId, view, version: state.instance.version + 1, nextRoundId });
    }
    return { replayed: !saved, body };
  }
}

async function fundsAfter(
  caller: SessionCaller,
  { state, saved, postings = [], debit, credits }: CommandResult,
): Promise<Funds> {
  const { round, provider, facts } = state;
  const { owed } = facts;
  const owner = balanceQueryFor(caller, round.currency);
  if (!saved || state.kind === 'past') return { ...(await provider.balance(owner, facts)), owed };

  const own = postings.filter(({ playerId }) => playerId === caller.playerId);
  const wallet = own.reduce<WalletSnapshot>(afterPosting, facts);
  const justAnswered = (answer: Balances) =>
    withVersion(answer, wallet, Date.parse(facts.now) + performance.now() - state.readAt);

  const credit = credits?.get(caller.playerId);
  if (credit) {
    const delivery = await withTimeout(credit, BALANCE_TIMEOUT_SECONDS * 1000, null);
    return {
      ...justAnswered(delivery ?? NO_BALANCE),
      owed: delivery ? owed : owed + (own.at(-1)?.amount ?? 0),
    };
  }
  if (debit) return { ...justAnswered(debit.answer), owed };
  return { ...(await provider.balance(owner, wallet, facts.recentBalance)), owed };
}
