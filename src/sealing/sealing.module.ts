import { Global, Module } from '@nestjs/common';
import { BooksService } from './books.service';
import { CheckpointsRepository } from './checkpoints.repository';
import { NotaryService } from './notary.service';
import { SealedLogService } from './sealed-log.service';

const EXPORTED = [BooksService, NotaryService, SealedLogService];

/** Global, since every module writes to the books. */
@Global()
@Module({ providers: [...EXPORTED, CheckpointsRepository], exports: EXPORTED })
export class SealingModule {}
