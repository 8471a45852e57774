import { Module } from '@nestjs/common';
import { BalancesService } from './external/balances.service';
import { ConnectionsService } from './external/connections.service';
import { DebitsService } from './external/debits.service';
import { DeliveriesRepository } from './external/deliveries.repository';
import { OutboxDispatcher } from './external/outbox-dispatcher';
import { ReferencesService } from './external/references.service';
import { StuckCallsController } from './external/stuck-calls.controller';
import { StuckCallsService } from './external/stuck-calls.service';
import { WalletClient } from './external/wallet-client';
import { TransfersService } from './transfers.service';
import { WalletsController } from './wallets.controller';
import { WalletsService } from './wallets.service';

const EXPORTED = [
  WalletsService,

  TransfersService,
  DebitsService,
  OutboxDispatcher,
  StuckCallsService,

  ReferencesService,
  WalletClient,
  ConnectionsService,
];

@Module({
  controllers: [WalletsController, StuckCallsController],
  providers: [...EXPORTED, BalancesService, DeliveriesRepository],
  exports: EXPORTED,
})
export class WalletModule {}
