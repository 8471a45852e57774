import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { NDJSON } from '../../evidence';
import type { RequestContext } from '../../infra/http';
import { booksOf, roundLogOf, SealedLogService } from '../../log';
import { Caller, Ctx, type KeyCaller, Operation, READ } from '../../operators';
import { RoundId } from '../../rounds';
import { ExporterService } from './exporter.service';
import {
  BooksExportQuery,
  CheckpointQuery,
  CheckpointView,
  ConsistencyProof,
  ConsistencyQuery,
  ExportQuery,
  InclusionProof,
} from './log.dto';

@ApiTags('Evidence')
@Controller('audit')
export class LogController {
  constructor(
    private readonly log: SealedLogService,
    private readonly exporter: ExporterService,
  ) {}

  @Operation({
    id: 'getCheckpoint',
    summary: 'Read the log’s latest signed checkpoint',
    access: READ,
    returns: CheckpointView,
    refusals: ['not_sealed'],
  })
  @Get('checkpoint')
  checkpoint(@Caller() caller: KeyCaller, @Query() query: CheckpointQuery) {
    return this.exporter.checkpoint(roundLogOf(caller.operatorId), query.witnessed);
  }

  @Operation({
    id: 'proveInclusion',
    summary: 'Prove that a round is in the log',
    access: READ,
    returns: InclusionProof,
    refusals: ['not_found', 'not_sealed'],
  })
  @Get('rounds/:roundId/proof')
  inclusion(@Caller() caller: KeyCaller, @RoundId() roundId: string) {
    return this.exporter.proveInclusion(caller.operatorId, roundId);
  }

  @Operation({
    id: 'proveConsistency',
    summary: 'Prove that the log has only grown',
    access: READ,
    returns: ConsistencyProof,
    refusals: ['not_sealed'],
  })
  @Get('consistency')
  consistency(@Caller() caller: KeyCaller, @Query() query: ConsistencyQuery) {
    return this.log.proveConsistency(roundLogOf(caller.operatorId), query);
  }

  @Operation({
    id: 'exportLog',
    summary: 'Download evidence for `ventuno verify`',
    description:
      'Without filters, this is the whole log. With only `fromIndex`, it is the rest of the log. With any other filter, it is the matching rounds, each with a proof.',
    access: READ,
    returns: NDJSON,
    refusals: ['not_found', 'not_sealed'],
  })
  @Get('export')
  export(@Ctx() ctx: RequestContext, @Query() query: ExportQuery) {
    return this.exporter.export(ctx, query);
  }

  @Operation({
    id: 'getBooksCheckpoint',
    summary: 'Read the books’ latest signed checkpoint',
    access: READ,
    returns: CheckpointView,
    refusals: ['not_sealed'],
  })
  @Get('books/checkpoint')
  booksCheckpoint(@Caller() caller: KeyCaller, @Query() query: CheckpointQuery) {
    return this.exporter.checkpoint(booksOf(caller.operatorId), query.witnessed);
  }

  @Operation({
    id: 'proveBooksConsistency',
    summary: 'Prove that the books have only grown',
    access: READ,
    returns: ConsistencyProof,
    refusals: ['not_sealed'],
  })
  @Get('books/consistency')
  booksConsistency(@Caller() caller: KeyCaller, @Query() query: ConsistencyQuery) {
    return this.log.proveConsistency(booksOf(caller.operatorId), query);
  }

  @Operation({
    id: 'exportBooks',
    summary: 'Download the books for `ventuno verify --books`',
    description: 'The sealed log of transfers, table versions, changes and replaced seeds.',
    access: READ,
    returns: NDJSON,
    refusals: ['not_sealed'],
  })
  @Get('books/export')
  exportBooks(@Ctx() ctx: RequestContext, @Query() query: BooksExportQuery) {
    return this.exporter.exportBooks(ctx, query);
  }
}
