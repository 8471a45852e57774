import { Module } from '@nestjs/common';
import { Connections } from './external/connections';
import { Courier } from './external/courier';
import { Debits } from './external/debits';
import { StuckCalls } from './external/stuck-calls';
import { StuckCallsController } from './external/stuck-calls.controller';
import { WalletClient } from './external/wallet-client';
import { Transfers } from './transfers';
import { Wallets } from './wallets';
import { WalletsController } from './wallets.controller';

@Module({
  controllers: [WalletsController, StuckCallsController],
  providers: [Wallets, Transfers, Connections, WalletClient, Debits, Courier, StuckCalls],
  exports: [Wallets, Transfers, Debits, Courier, StuckCalls],
})
export class WalletModule {}
