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
import { chunksOf, Refusal } from '../../infra/common';
import { nodeHashes } from '../../infra/crypto';
import { Database, only, type Reader } from '../../infra/db';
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
import {
  endedRecordOf,
  findSealedRounds,
  findTableIds,
  getRoundStatus,
  unpack,
} from '../../rounds';
import { WitnessesService } from '../../witnesses';
import { countLeaves, entriesBetween, indexesAfter, type Selection } from './exports.repository';
import type { BooksExportQuery, ExportQuery, InclusionProof } from './log.dto';

const ROUNDS_A_READ = 100;
const ENTRIES_A_READ = 500;
const INDEXES_A_READ = 50_000;

/**
 * Streams a log as of one checkpoint. Sealed rows never change, so an export reads a little at a time,
 * and holds no connection while it waits for a slow client.
 */
@Injectable()
export class ExporterService {
  constructor(
    private readonly database: Database,
    private readonly log: SealedLogService,
    private readonly heavy: HeavyReads,
    private readonly sealer: SealerService,
    private readonly witnesses: WitnessesService,
    private readonly integrity: SelfCheckService,
  ) {}

  async checkpoint(log: LogId, witnessed = false): Promise<SignedCheckpoint> {
    return witnessed ? this.witnesses.getCosigned(log) : this.log.checkpoint(log);
  }

  async proveInclusion(operatorId: string, roundId: string): Promise<InclusionProof> {
    await getRoundStatus(this.database, operatorId, roundId);
    return this.log.proveInclusion(operatorId, roundId);
  }

  async export(ctx: RequestContext, query: ExportQuery): Promise<StreamableFile> {
    const { operatorId } = ctx;
    const { sinceSize, witnessed, fromIndex = 0, ...asked } = query;
    // The time zone has already been applied to `from` and `to`, and a verifier does not know this filter.
    delete asked.timeZone;
    // Balances can be checked only up to a mark, so a whole log should end just after one.
    if (!isPartial({ ...asked, fromIndex: fromIndex || undefined }) && !witnessed)
      await this.heavy.step(ctx, () => this.sealer.mark(operatorId));
    const sealed = asked.roundId ? await this.proveInclusion(operatorId, asked.roundId) : null;
    const range = { sinceSize, witnessed, fromIndex };
    const header = await this.buildHeader(roundLogOf(operatorId), range, asked);
    const { size } = header.checkpoint;
    if (sealed && sealed.index >= size)
      throw new Refusal('not_sealed', 'No witness has cosigned this round yet.');
    const tableIds = await findTableIds(this.database, operatorId, asked);
    const filter = isPartial(asked) ? { ...asked, tableIds } : null;
    const selection = { operatorId, fromIndex, size, filter };
    const name = `${operatorId}-${size}.ndjson`;
    const file = { type: NDJSON, name, statesItsSize: !selection.filter };
    return this.heavy.download(ctx, file, (reader) => this.streamRounds(reader, header, selection));
  }

  async exportBooks(ctx: RequestContext, query: BooksExportQuery): Promise<StreamableFile> {
    const { operatorId } = ctx;
    await this.heavy.step(ctx, async () => {
      await this.integrity.recordFor(operatorId).catch(() => undefined);
      await this.sealer.mark(operatorId);
    });
    const header = await this.buildHeader(booksOf(operatorId), query);
    const name = `${operatorId}-books-${header.checkpoint.size}.ndjson`;
    const file = { type: NDJSON, name, statesItsSize: true };
    return this.heavy.download(ctx, file, (reader) => streamBooks(reader, operatorId, header));
  }

  private async buildHeader(log: LogId, query: BooksExportQuery, asked: ExportFilter = {}) {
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
      const { proof } = await this.log.proveConsistency(log, { fromSize: sinceSize, toSize: size });
      header.consistency = { fromSize: sinceSize, proof };
    }
    return header;
  }

  private async *streamRounds(reader: Reader, header: ExportHeader, selection: Selection) {
    const { operatorId, fromIndex, size, filter } = selection;
    const count = filter ? only(await reader.rows(countLeaves(selection))).count : size - fromIndex;
    yield `${JSON.stringify({ ...header, count })}\n`;
    let indexes: number[] = [];
    do {
      const next = indexesAfter(selection, indexes.at(-1) ?? -1, INDEXES_A_READ);
      indexes = only(await reader.rows(next)).indexes;
      for (const some of chunksOf(indexes, ROUNDS_A_READ)) {
        const rows = await findSealedRounds(reader, operatorId, some);
        const lines = rows.map((row) => ({
          index: row.index,
          record: endedRecordOf(unpack(row), row),
        }));
        if (filter) await addProofs(reader, selection, lines);
        yield lines.map((line) => `${JSON.stringify(line)}\n`).join('');
      }
    } while (indexes.length === INDEXES_A_READ);
  }
}

async function* streamBooks(reader: Reader, operatorId: string, header: ExportHeader) {
  const { size } = header.checkpoint;
  yield `${JSON.stringify(header)}\n`;
  for (let first = size - header.count; first < size; first += ENTRIES_A_READ) {
    const end = Math.min(first + ENTRIES_A_READ, size);
    const rows = await reader.rows(entriesBetween(operatorId, first, end));
    yield rows.map(({ index, entry }) => `{"index":${index},"entry":${entry}}\n`).join('');
  }
}

async function addProofs(reader: Reader, { operatorId, size }: Selection, lines: ExportLine[]) {
  const planned = lines.map((line) => ({ line, plan: inclusionPlan(line.index, size) }));
  const addresses = planned.flatMap(({ plan }) => plan.flat());
  const nodes = await nodesAt(reader, roundLogOf(operatorId), addresses);
  for (const { line, plan } of planned) line.proof = asBase64(proofFrom(nodeHashes, plan, nodes));
}
