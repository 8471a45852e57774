import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { ApiBody, ApiTags } from '@nestjs/swagger';
import { PageQuery, Path } from '../../infra/http';
import { uuid } from '../../infra/validation';
import { Caller, type KeyCaller, Operation, READ, Reasoned } from '../../operators';
import { StuckCallsService } from './stuck-calls.service';
import {
  BulkRetry,
  BulkRetryResult,
  Retry,
  WalletCallPage,
  WalletCallView,
} from './wallet-call.dto';

const TransactionId = () => Path('transactionId', uuid, 'The call.');

@ApiTags('Wallet')
@Controller('wallet-calls')
export class StuckCallsController {
  constructor(private readonly calls: StuckCallsService) {}

  @Operation({
    id: 'listStuckWalletCalls',
    summary: 'List credits and rollbacks that the operator’s wallet has not taken',
    access: READ,
    returns: WalletCallPage,
  })
  @Get()
  list(@Caller() caller: KeyCaller, @Query() query: PageQuery) {
    return this.calls.list(caller.operatorId, query);
  }

  @Operation({
    id: 'retryWalletCalls',
    summary: 'Send many stuck or held calls now',
    description: 'The reply comes before the attempts. If any id is unknown, no call is retried.',
    access: { scope: 'money' },
    returns: BulkRetryResult,
    refusals: ['not_found'],
  })
  @Post('retry')
  retryAll(@Caller() caller: KeyCaller, @Body() { transactionIds, reason }: BulkRetry) {
    return this.calls.retryAll(caller, transactionIds, reason);
  }

  @Operation({
    id: 'retryWalletCall',
    summary: 'Send a stuck or held call now',
    description:
      'The reply comes after the attempt. A call that is already delivered or resolved is not sent again.',
    access: { scope: 'money' },
    returns: WalletCallView,
    refusals: ['not_found'],
  })
  @Post(':transactionId/retry')
  @ApiBody({ type: Retry, required: false })
  retry(@Caller() caller: KeyCaller, @TransactionId() id: string, @Body() { reason }: Retry) {
    return this.calls.retry(caller, id, reason);
  }

  @Operation({
    id: 'resolveWalletCall',
    summary: 'Stop sending a call that was settled some other way',
    description:
      'If the call is no longer owed, the reason is still recorded, and the reply has `mayBePaidTwice: true`.',
    access: { scope: 'money' },
    returns: WalletCallView,
    refusals: ['not_found'],
  })
  @Post(':transactionId/resolve')
  resolve(@Caller() caller: KeyCaller, @TransactionId() id: string, @Body() { reason }: Reasoned) {
    return this.calls.resolve(caller, id, reason);
  }
}
