import { Injectable, type StreamableFile } from '@nestjs/common';
import {
  type ExportFilter,
  type ExportHeader,
  type ExportLine,
  isPartial,
} from '../../evidence/export';
import { inclusionPlan, proofFrom } from '../../evidence/proofs';
import { Database, type Reader } from '../../platform/database/database';
import { type Asker, HeavyReads } from '../../platform/heavy-reads';
import { nodeHashes } from '../../platform/node-hashes';
import { endedRecordOf } from '../../rounds/stored/record';
import { unpack } from '../../rounds/stored/stored-round';
import type { ExportQuery } from './log.dto';
import { LogRepository, type Selection } from './log.repository';
import { SealedLogService } from './sealed-log.service';
import { asBase64, nodesAt } from './stored-tree';

export const NDJSON = 'application/x-ndjson';

const ROUNDS_A_READ = 100;
const INDEXES_A_READ = 50_000;

/**
 * Streams the log as of one checkpoint. Sealed rounds never change, so it reads a little at a time
 * and holds no connection while a slow client catches up.
 */
@Injectable()
export class ExporterService {
  constructor(
    private readonly database: Database,
    private readonly log: SealedLogService,
    private readonly leaves: LogRepository,
    private readonly heavy: HeavyReads,
  ) {}

  async export(asker: Asker, { sinceSize, ...asked }: ExportQuery): Promise<StreamableFile> {
    const { operatorId } = asker;
    if (asked.roundId) await this.log.inclusion(operatorId, asked.roundId);
    const checkpoint = await this.log.checkpoint(operatorId);
    const { size } = checkpoint;
    const filter: ExportFilter = asked;
    const header: ExportHeader = { checkpoint, count: size, filter };
    if (sinceSize !== undefined) {
      const { fromSize, proof } = await this.log.consistency(operatorId, {
        fromSize: sinceSize,
        toSize: size,
      });
      header.consistency = { fromSize, proof };
    }

    const selection = { operatorId, size, filter: isPartial(filter) ? asked : null };
    const file = { type: NDJSON, name: `${operatorId}-${size}.ndjson` };
    return this.heavy.download(asker, file, (reader) => this.text(reader, header, selection));
  }

  private async *text(
    reader: Reader,
    header: ExportHeader,
    selection: Selection,
  ): AsyncGenerator<string, void> {
    const { operatorId, size, filter } = selection;
    const count = filter ? await this.leaves.count(reader, selection) : size;
    yield `${JSON.stringify({ ...header, count })}\n`;
    for await (const indexes of this.indexes(reader, selection)) {
      const rows = await this.leaves.roundsAt(operatorId, indexes);
      const lines = rows.map((row) => ({
        index: row.index,
        record: endedRecordOf(unpack(row), row),
      }));
      if (filter) await this.prove(operatorId, lines, size);
      yield lines.map((line) => `${JSON.stringify(line)}\n`).join('');
    }
  }

  private async *indexes(reader: Reader, selection: Selection): AsyncGenerator<number[]> {
    for (let after: number | undefined = -1; after !== undefined;) {
      const indexes = await this.leaves.indexesAfter(reader, selection, after, INDEXES_A_READ);
      for (let start = 0; start < indexes.length; start += ROUNDS_A_READ) {
        yield indexes.slice(start, start + ROUNDS_A_READ);
      }
      after = indexes[INDEXES_A_READ - 1];
    }
  }

  private async prove(operatorId: string, lines: ExportLine[], size: number): Promise<void> {
    const planned = lines.map((line) => ({ line, plan: inclusionPlan(line.index, size) }));
    const nodes = await nodesAt(
      this.database,
      operatorId,
      planned.flatMap(({ plan }) => plan.flat()),
    );
    for (const { line, plan } of planned) line.proof = asBase64(proofFrom(nodeHashes, plan, nodes));
  }
}
