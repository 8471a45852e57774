import { Global, Module } from '@nestjs/common';
import { RoundsModule, ShoeStacker } from '../rounds';
import { TablesModule } from '../tables';
import { NextShoesService } from './next-shoes.service';
import { SandboxController } from './sandbox.controller';
import { WaitingShoes } from './waiting-shoes';

/** It is global, so that `rounds` can be given the `ShoeStacker` without importing this module. */
@Global()
@Module({
  imports: [TablesModule, RoundsModule],
  controllers: [SandboxController],
  providers: [NextShoesService, WaitingShoes, { provide: ShoeStacker, useExisting: WaitingShoes }],
  exports: [ShoeStacker],
})
export class SandboxModule {}
