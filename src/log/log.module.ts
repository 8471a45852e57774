import { Global, Module } from '@nestjs/common';
import { BooksService } from './books.service';
import { SealedLogService } from './sealed-log.service';
import { PrunerService } from './sealer/pruner.service';
import { SealerService } from './sealer/sealer.service';
import { SignerService } from './signer.service';

const EXPORTED = [BooksService, SignerService, SealedLogService, SealerService];

/** It is global, because every module writes to the books. */
@Global()
@Module({ providers: [...EXPORTED, PrunerService], exports: EXPORTED })
export class LogModule {}
