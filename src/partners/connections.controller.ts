import { Body, Controller, Delete, Get, Post, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { LOG_NAMES, originOf, originUnder } from '../evidence';
import { Settings } from '../infra/config';
import { toDto } from '../infra/http';
import { SignerService } from '../log';
import { type Access, Caller, type KeyCaller, Operation, OptionalReason, READ } from '../operators';
import { ConnectionsService, WalletsService } from '../wallet';
import { WitnessesService } from '../witnesses';
import {
  AddedWitness,
  ConnectedWallet,
  NewWalletConnection,
  NewWitness,
  WalletConnection,
} from './connection.dto';

const CONNECT: Access = { scope: 'operators', needsPartner: true };

/** An operator's own key cannot use these routes, so that a leak of that key cannot redirect money. */
@ApiTags('Partners')
@Controller('operator')
export class ConnectionsController {
  constructor(
    private readonly settings: Settings,
    private readonly connections: ConnectionsService,
    private readonly wallets: WalletsService,
    private readonly witnesses: WitnessesService,
    private readonly signer: SignerService,
  ) {}

  @Operation({
    id: 'connectWallet',
    summary: 'Move the operator’s real-money play to the operator’s own wallet',
    description: 'Connecting the same URL again only replaces the secret.',
    access: CONNECT,
    returns: ConnectedWallet,
  })
  @Put('wallet')
  async connectWallet(
    @Caller() caller: KeyCaller,
    @Body() asked: NewWalletConnection,
  ): Promise<ConnectedWallet> {
    this.settings.allowedHosts.check(asked);
    const hidden = await this.wallets.realBalances(caller.operatorId);
    const secret = await this.connections.connect(caller, asked.url, asked);
    return { url: asked.url, secret, hiddenCurrencies: hidden.map(({ currency }) => currency) };
  }

  @Operation({
    id: 'getWalletConnection',
    summary: 'Read which wallet is connected',
    access: { ...READ, needsPartner: true },
    returns: WalletConnection,
  })
  @Get('wallet')
  async getWallet(@Caller() { operatorId }: KeyCaller): Promise<WalletConnection> {
    return toDto(WalletConnection, await this.connections.getConnected(operatorId));
  }

  @Operation({
    id: 'disconnectWallet',
    summary: 'Return new rounds to the built-in wallet',
    description: 'Calls that are still owed are still delivered.',
    access: CONNECT,
    status: 204,
  })
  @Delete('wallet')
  disconnectWallet(@Caller() caller: KeyCaller, @Query() { reason }: OptionalReason) {
    return this.connections.disconnect(caller, reason);
  }

  @Operation({
    id: 'addWitness',
    summary: 'Submit the operator’s checkpoints to a witness from now on',
    description:
      '`GET /audit/status` lists the witnesses. Only the host can move or remove a witness.',
    access: CONNECT,
    status: 201,
    returns: AddedWitness,
    refusals: ['already_exists', 'limit_exceeded'],
  })
  @Post('witnesses')
  async addWitness(@Caller() caller: KeyCaller, @Body() asked: NewWitness): Promise<AddedWitness> {
    const { operatorId } = caller;
    this.settings.allowedHosts.check(asked);
    await this.witnesses.add(caller, asked.key, asked.url, asked.reason);
    return {
      origins: LOG_NAMES.map((log) => originUnder(originOf(operatorId), log)),
      verifierKey: this.signer.verifierKey(operatorId),
    };
  }
}
