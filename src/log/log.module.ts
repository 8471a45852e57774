import { Global, Module } from '@nestjs/common';
import { BooksRepository } from './books.repository';
import { BooksService } from './books.service';
import { CheckpointsRepository } from './checkpoints.repository';
import { SealedLogService } from './sealed-log.service';
import { LogFaultsRepository } from './sealer/log-faults.repository';
import { PrunerRepository } from './sealer/pruner.repository';
import { PrunerService } from './sealer/pruner.service';
import { SealerService } from './sealer/sealer.service';
import { SignerService } from './signer.service';

const EXPORTED = [
  BooksService,
  SignerService,
  SealedLogService,
  SealerService,
  LogFaultsRepository,
];

/** It is global, because every module writes to the books. */
@Global()
@Module({
  providers: [...EXPORTED, BooksRepository, CheckpointsRepository, PrunerRepository, PrunerService],
  exports: EXPORTED,
})
export class LogModule {}
