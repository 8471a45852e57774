import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { SessionCaller } from '../access/caller';
import { takingsOf } from '../engine/takings';
import { Database, type Reader } from '../platform/database/database';
import { type Asker, HeavyReads } from '../platform/heavy-reads';
import { uuid } from '../platform/http/kinds';
import { DEFAULT_LIMIT, Keyset, type Page } from '../platform/http/paging';
import type { Repeatable } from '../platform/http/parameters';
import { BALANCE_PATIENCE_SECONDS } from '../wallet/external/wallet-client';
import { keyed } from '../wallet/idempotency';
import { WalletsService } from '../wallet/wallets.service';
import { decideAction } from './decide/action';
import { decideBet } from './decide/bet';
import { STAKE_KIND_OF } from './decide/situation';
import { CommandsService, type Done } from './play/commands.service';
import { SituationsService } from './play/situations.service';
import { ReceiptsService } from './receipts/receipts.service';
import type { HistoryQuery, NewAction, NewRound } from './round-request.dto';
import { checkVisible } from './round-view';
import type { RoundView } from './round.dto';
import { RoundsRepository } from './rounds.repository';
import { placeOf } from './stored/place.entity';
import { seatsOf, unpack } from './stored/stored-round';
import { ViewsService } from './views.service';

/** Rounds as one player plays and sees them. */
@Injectable()
export class RoundsService {
  constructor(
    private readonly database: Database,
    private readonly heavy: HeavyReads,
    private readonly rounds: RoundsRepository,
    private readonly commands: CommandsService,
    private readonly situations: SituationsService,
    private readonly wallets: WalletsService,
    private readonly views: ViewsService,
    private readonly receipts: ReceiptsService,
  ) {}

  async bet(sender: SessionCaller, idempotencyKey: string, request: NewRound) {
    const key = keyed(sender, 'bet', idempotencyKey, { tableId: sender.tableId, request });
    const command = { place: placeOf(sender), sender, key, stakes: true };
    return this.answer(
      sender,
      await this.commands.run(command, (situation) => decideBet(situation, sender, request)),
    );
  }

  async act(sender: SessionCaller, roundId: string, request: NewAction) {
    const command = {
      place: placeOf(sender),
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

  async history(
    { operatorId, playerId }: SessionCaller,
    query: HistoryQuery,
    asker: Asker,
  ): Promise<Page<RoundView>> {
    const keyset = new Keyset(query, uuid);
    const read = (reader: Reader) =>
      this.rounds.page(reader, operatorId, { playerId, tableId: query.tableId }, keyset);
    const isLong = (query.limit ?? 0) > DEFAULT_LIMIT;
    const page = await (isLong ? this.heavy.step(asker, read, 'players') : read(this.database));

    const balances = new Map<string, number | null>();
    const items: RoundView[] = [];
    for (const row of page.items) {
      const { currency } = row;
      if (!balances.has(currency)) {
        balances.set(
          currency,
          (await this.wallets.get({ operatorId, playerId, currency })).balance,
        );
      }
      items.push(
        this.views.of(
          unpack(row),
          (await this.views.pinnedBy(row))?.rules ?? null,
          playerId,
          balances.get(currency) ?? null,
        ),
      );
    }
    return { items, nextCursor: page.nextCursor };
  }

  private async answer({ playerId }: SessionCaller, done: Done): Promise<Repeatable<RoundView>> {
    const { situation, move } = done;
    const balance = await balanceAfter(playerId, done);
    const { round, pinned } = situation;
    const body = this.views.of(move?.round ?? round, pinned.rules, playerId, balance);
    body.receipt = move
      ? this.receipts.ofCommitted(move.round, pinned)
      : await this.receipts.ofStored(round, pinned);
    return { replayed: !move, body };
  }
}

function balanceAfter(playerId: string, { situation, move, debit, credited }: Done) {
  const credit = credited?.get(playerId);
  if (credit)
    return Promise.race([credit, sleep(BALANCE_PATIENCE_SECONDS * 1000, null, { ref: false })]);
  if (debit) return debit.balance;

  const { round, purse, balance } = situation;
  const news = move?.round.events.slice(round.events.length) ?? [];
  const { staked, paid } = takingsOf(news, seatsOf(move?.round ?? round, playerId));
  return purse.balance(
    { operatorId: round.operatorId, playerId, currency: round.currency },
    balance - staked + paid,
  );
}
