import { Injectable, type StreamableFile } from '@nestjs/common';
import {
  type ExportFilter,
  type ExportHeader,
  type ExportLine,
  inclusionPlan,
  isPartial,
  isSelective,
  NDJSON,
  proofFrom,
  type SignedCheckpoint,
} from '../../evidence';
import { Refusal } from '../../infra/common';
import { nodeHashes } from '../../infra/crypto';
import { Database, type Reader } from '../../infra/db';
import { HeavyReads, type RequestContext } from '../../infra/http';
import {
  asBase64,
  booksOf,
  checkSealed,
  type LogId,
  nodesAt,
  roundLogOf,
  SealedLogService,
  SealerService,
} from '../../log';
import { SelfCheckService } from '../../ops';
import { endedRecordOf, RoundsRepository, unpack } from '../../rounds';
import { WitnessesService } from '../../witnesses';
import { ExportsRepository, type Selection } from './exports.repository';
import type { BooksExportQuery, ExportQuery, InclusionProof } from './log.dto';

const ROUNDS_A_READ = 100;
const ENTRIES_A_READ = 500;
const INDEXES_A_READ = 50_000;

/**
 * Streams a log as of one checkpoint. What is sealed never changes, so it reads a little at a time
 * and holds no connection while a slow client catches up.
 */
@Injectable()
export class ExporterService {
  constructor(
    private readonly database: Database,
    private readonly log: SealedLogService,
    private readonly leaves: ExportsRepository,
    private readonly heavy: HeavyReads,
    private readonly rounds: RoundsRepository,
    private readonly sealer: SealerService,
    private readonly witnesses: WitnessesService,
    private readonly integrity: SelfCheckService,
  ) {}

  async checkpoint(log: LogId, witnessed = false): Promise<SignedCheckpoint> {
    return witnessed ? this.witnesses.getCosigned(log) : this.log.checkpoint(log);
  }

  async proveInclusion(operatorId: string, roundId: string): Promise<InclusionProof> {
    await this.rounds.getStatus(this.database, operatorId, roundId);
    return this.log.proveInclusion(operatorId, roundId);
  }

  async export(ctx: RequestContext, query: ExportQuery): Promise<StreamableFile> {
    const { operatorId } = ctx;
    const { sinceSize, witnessed, fromIndex = 0, ...asked } = query;
    // The bounds are instants by now, and a verifier knows no such filter.
    delete asked.timeZone;
    // Balances can be checked only up to a mark, so a whole log should end just after one.
    if (!isPartial({ ...asked, fromIndex: fromIndex || undefined }) && !witnessed)
      await this.heavy.step(ctx, () => this.sealer.mark(operatorId));
    const sealed = asked.roundId ? await this.proveInclusion(operatorId, asked.roundId) : null;
    const header = await this.buildHeader(
      roundLogOf(operatorId),
      { sinceSize, witnessed, fromIndex },
      asked,
    );
    const { size } = header.checkpoint;
    if (sealed && sealed.index >= size)
      throw new Refusal('not_sealed', 'No witness has cosigned this round yet.');
    const selection = { operatorId, fromIndex, size, filter: isPartial(asked) ? asked : null };
    const file = {
      type: NDJSON,
      name: `${operatorId}-${size}.ndjson`,
      statesItsSize: !selection.filter,
    };
    return this.heavy.download(ctx, file, (reader) => this.streamRounds(reader, header, selection));
  }

  async exportBooks(ctx: RequestContext, query: BooksExportQuery): Promise<StreamableFile> {
    const { operatorId } = ctx;
    await this.heavy.step(ctx, async () => {
      await this.integrity.recordFor(operatorId).catch(() => undefined);
      await this.sealer.mark(operatorId);
    });
    const header = await this.buildHeader(booksOf(operatorId), query);
    const file = {
      type: NDJSON,
      name: `${operatorId}-books-${header.checkpoint.size}.ndjson`,
      statesItsSize: true,
    };
    return this.heavy.download(ctx, file, (reader) => this.streamBooks(reader, operatorId, header));
  }

  private async buildHeader(
    log: LogId,
    query: BooksExportQuery,
    asked: ExportFilter = {},
  ): Promise<ExportHeader> {
    const { sinceSize, witnessed, fromIndex = 0 } = query;
    const head = witnessed
      ? { checkpoint: await this.witnesses.getCosigned(log) }
      : await this.log.getLatest(log);
    const { size } = head.checkpoint;
    checkSealed(log, size, Math.max(fromIndex, sinceSize ?? 0));
    const filter = fromIndex > 0 ? { ...asked, fromIndex } : asked;
    const header: ExportHeader = { ...head, count: size - fromIndex, filter };
    if (fromIndex > 0 && !isSelective(filter))
      header.frontier = await this.log.getFrontier(log, fromIndex);
    if (sinceSize !== undefined) {
      const { fromSize, proof } = await this.log.proveConsistency(log, {
        fromSize: sinceSize,
        toSize: size,
      });
      header.consistency = { fromSize, proof };
    }
    return header;
  }

  private async *streamBooks(
    reader: Reader,
    operatorId: string,
    header: ExportHeader,
  ): AsyncGenerator<string, void> {
    const { size } = header.checkpoint;
    yield `${JSON.stringify(header)}\n`;
    for (let first = size - header.count; first < size; first += ENTRIES_A_READ) {
      const rows = await this.leaves.findEntries(
        reader,
        operatorId,
        first,
        Math.min(first + ENTRIES_A_READ, size),
      );
      yield rows.map(({ index, entry }) => `{"index":${index},"entry":${entry}}\n`).join('');
    }
  }

  private async *streamRounds(
    reader: Reader,
    header: ExportHeader,
    selection: Selection,
  ): AsyncGenerator<string, void> {
    const { operatorId, fromIndex, size, filter } = selection;
    const count = filter ? await this.leaves.count(reader, selection) : size - fromIndex;
    yield `${JSON.stringify({ ...header, count })}\n`;
    for await (const indexes of this.indexes(reader, selection)) {
      const rows = await this.rounds.findSealed(reader, operatorId, indexes);
      const lines = rows.map((row) => ({
        index: row.index,
        record: endedRecordOf(unpack(row), row),
      }));
      if (filter) await this.prove(reader, operatorId, lines, size);
      yield lines.map((line) => `${JSON.stringify(line)}\n`).join('');
    }
  }

  private async *indexes(reader: Reader, selection: Selection): AsyncGenerator<number[]> {
    for (let after: number | undefined = -1; after !== undefined;) {
      const indexes = await this.leaves.findIndexesAfter(reader, selection, after, INDEXES_A_READ);
      for (let start = 0; start < indexes.length; start += ROUNDS_A_READ) {
        yield indexes.slice(start, start + ROUNDS_A_READ);
      }
      after = indexes[INDEXES_A_READ - 1];
    }
  }

  private async prove(
    reader: Reader,
    operatorId: string,
    lines: ExportLine[],
    size: number,
  ): Promise<void> {
    const planned = lines.map((line) => ({ line, plan: inclusionPlan(line.index, size) }));
    const nodes = await nodesAt(
      reader,
      roundLogOf(operatorId),
      planned.flatMap(({ plan }) => plan.flat()),
    );
    for (const { line, plan } of planned) line.proof = asBase64(proofFrom(nodeHashes, plan, nodes));
  }
}
