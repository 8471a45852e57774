import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Asking, Caller, type KeyCaller } from '../../access/caller';
import { ANY_KEY, Operation } from '../../access/operation';
import type { Asker } from '../../platform/heavy-reads';
import { RoundId } from '../../rounds/rounds.controller';
import { ExporterService, NDJSON } from './exporter.service';
import {
  CheckpointView,
  ConsistencyProof,
  ConsistencyQuery,
  ExportQuery,
  InclusionProof,
} from './log.dto';
import { SealedLogService } from './sealed-log.service';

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
    callers: ANY_KEY,
    returns: CheckpointView,
  })
  @Get('checkpoint')
  checkpoint(@Caller() caller: KeyCaller) {
    return this.log.checkpoint(caller.operatorId);
  }

  @Operation({
    id: 'proveInclusion',
    summary: 'Prove that a round is in the log',
    callers: ANY_KEY,
    returns: InclusionProof,
    refusals: ['not_found', 'not_sealed'],
  })
  @Get('rounds/:roundId/proof')
  inclusion(@Caller() caller: KeyCaller, @RoundId() roundId: string) {
    return this.log.inclusion(caller.operatorId, roundId);
  }

  @Operation({
    id: 'proveConsistency',
    summary: 'Prove that the log has only grown',
    callers: ANY_KEY,
    returns: ConsistencyProof,
    refusals: ['not_sealed'],
  })
  @Get('consistency')
  consistency(@Caller() caller: KeyCaller, @Query() query: ConsistencyQuery) {
    return this.log.consistency(caller.operatorId, query);
  }

  @Operation({
    id: 'exportLog',
    summary: 'Download evidence for `ventuno verify`',
    description: 'The whole log, or with any filter a part of it with a proof for each round.',
    callers: ANY_KEY,
    returns: NDJSON,
    refusals: ['not_found', 'not_sealed'],
  })
  @Get('export')
  export(@Asking() asker: Asker, @Query() query: ExportQuery) {
    return this.exporter.export(asker, query);
  }
}
