import { Body, Controller, Get, Post, Query, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Caller, type KeyCaller } from '../access/caller';
import { ANY_KEY, Operation, OPERATOR } from '../access/operation';
import * as kinds from '../platform/http/kinds';
import { PageQuery } from '../platform/http/paging';
import { bodyOf, IdempotencyKey, Path } from '../platform/http/parameters';
import { TransfersService } from './transfers.service';
import { EntryPage, NewTransfer, Transfer, WalletView } from './wallet.dto';
import { WalletsService } from './wallets.service';

export const PlayerId = () =>
  Path('playerId', kinds.playerId, 'The operator’s pseudonym for the player.');
const Currency = () => Path('currency', kinds.currency, 'An ISO 4217 code, or `FUN`.');

const transferring = {
  callers: OPERATOR,
  status: 201,
  returns: Transfer,
  repeatable: true,
} as const;

@ApiTags('Wallet')
@Controller('wallets/:playerId/:currency')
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
  @Post('deposits')
  async deposit(
    @Caller() { operatorId }: KeyCaller,
    @PlayerId() playerId: string,
    @Currency() currency: string,
    @IdempotencyKey() key: string,
    @Body() { amount }: NewTransfer,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    const order = { operatorId, playerId, currency, amount, key };
    return bodyOf(reply, await this.transfers.make({ ...order, kind: 'deposit' }));
  }

  @Operation({
    ...transferring,
    id: 'withdraw',
    summary: 'Take money out of a player’s wallet',
    refusals: ['external_wallet', 'idempotency_key_reused', 'insufficient_funds'],
  })
  @Post('withdrawals')
  async withdraw(
    @Caller() { operatorId }: KeyCaller,
    @PlayerId() playerId: string,
    @Currency() currency: string,
    @IdempotencyKey() key: string,
    @Body() { amount }: NewTransfer,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    const order = { operatorId, playerId, currency, amount, key };
    return bodyOf(reply, await this.transfers.make({ ...order, kind: 'withdrawal' }));
  }

  @Operation({
    id: 'getWallet',
    summary: 'Read a balance',
    description: 'A wallet that was never used reads as zeros.',
    callers: ANY_KEY,
    returns: WalletView,
  })
  @Get()
  get(
    @Caller() { operatorId }: KeyCaller,
    @PlayerId() playerId: string,
    @Currency() currency: string,
  ) {
    return this.wallets.get({ operatorId, playerId, currency });
  }

  @Operation({
    id: 'listWalletEntries',
    summary: 'Read a player’s statement',
    callers: ANY_KEY,
    returns: EntryPage,
  })
  @Get('entries')
  statement(
    @Caller() { operatorId }: KeyCaller,
    @PlayerId() playerId: string,
    @Currency() currency: string,
    @Query() query: PageQuery,
  ) {
    return this.wallets.statement({ operatorId, playerId, currency }, query);
  }
}
