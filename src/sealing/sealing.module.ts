import { Global, Module } from '@nestjs/common';
import { BooksRepository } from './books.repository';
import { BooksService } from './books.service';
import { CheckpointsRepository } from './checkpoints.repository';
import { NotaryService } from './notary.service';
import { SealedLogService } from './sealed-log.service';

const EXPORTED = [BooksService, NotaryService, SealedLogService];

/** Global, since every module writes to the books. */
@Global()
@Module({ providers: [...EXPORTED, BooksRepository, CheckpointsRepository], exports: EXPORTED })
export class SealingModule {}
