import { Body, Controller, Get, Post, Query, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { bodyOf, IdempotencyKey, PageQuery, Path, type RequestContext } from '../infra/http';
import { currency, playerId } from '../infra/validation';
import { Caller, Ctx, type KeyCaller, Operation, READ } from '../operators';
import { TransfersService } from './transfers.service';
import {
  EntryPage,
  NewTransfer,
  Transfer,
  WalletSearch,
  WalletSummaryPage,
  WalletView,
} from './wallet.dto';
import { WalletsService } from './wallets.service';

export const PlayerId = () =>
  Path('playerId', playerId, 'The operator’s pseudonym for the player.');
const Currency = () =>
  Path('currency', currency, 'An ISO 4217 code, `FUN`, or one of the operator’s own.');

const transferring = {
  access: { scope: 'money' },
  status: 201,
  returns: Transfer,
  repeatable: true,
} as const;

@ApiTags('Wallet')
@Controller('wallets')
export class WalletsController {
  constructor(
    private readonly wallets: WalletsService,
    private readonly transfers: TransfersService,
  ) {}

  @Operation({
    ...transferring,
    id: 'deposit',
    summary: 'Fund a player',
    refusals: ['external_wallet', 'idempotency_key_reused', 'limit_exceeded'],
  })
  @Post(':playerId/:currency/deposits')
  async deposit(
    @Caller() { operatorId, keyId }: KeyCaller,
    @PlayerId() playerId: string,
    @Currency() currency: string,
    @IdempotencyKey() key: string,
    @Body() transfer: NewTransfer,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    const order = { ...transfer, operatorId, keyId, playerId, currency, key };
    return bodyOf(reply, await this.transfers.make({ ...order, kind: 'deposit' }));
  }

  @Operation({
    ...transferring,
    id: 'withdraw',
    summary: 'Take money out of a player’s wallet',
    refusals: ['external_wallet', 'idempotency_key_reused', 'insufficient_funds'],
  })
  @Post(':playerId/:currency/withdrawals')
  async withdraw(
    @Caller() { operatorId, keyId }: KeyCaller,
    @PlayerId() playerId: string,
    @Currency() currency: string,
    @IdempotencyKey() key: string,
    @Body() transfer: NewTransfer,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    const order = { ...transfer, operatorId, keyId, playerId, currency, key };
    return bodyOf(reply, await this.transfers.make({ ...order, kind: 'withdrawal' }));
  }

  @Operation({
    id: 'listWallets',
    summary: 'List wallets',
    access: READ,
    returns: WalletSummaryPage,
  })
  @Get()
  list(@Ctx() ctx: RequestContext, @Query() query: WalletSearch) {
    return this.wallets.list(ctx, query);
  }

  @Operation({
    id: 'getWallet',
    summary: 'Read a balance',
    description: 'A wallet that was never used reads as zeros.',
    access: READ,
    returns: WalletView,
  })
  @Get(':playerId/:currency')
  get(
    @Caller() { operatorId }: KeyCaller,
    @PlayerId() playerId: string,
    @Currency() currency: string,
  ) {
    return this.wallets.find({ operatorId, playerId, currency });
  }

  @Operation({
    id: 'listWalletEntries',
    summary: 'List a wallet’s entries',
    access: READ,
    returns: EntryPage,
  })
  @Get(':playerId/:currency/entries')
  listEntries(
    @Caller() { operatorId }: KeyCaller,
    @PlayerId() playerId: string,
    @Currency() currency: string,
    @Query() query: PageQuery,
  ) {
    return this.wallets.listEntries({ operatorId, playerId, currency }, query);
  }
}
