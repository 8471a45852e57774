import { Injectable, type StreamableFile } from '@nestjs/common';
import {
  type ExportFilter,
  type ExportHeader,
  type ExportLine,
  isPartial,
} from '../../evidence/export';
import { inclusionPlan, proofFrom } from '../../evidence/proofs';
import { Database, only, type Reader } from '../../platform/database/database';
import { type Sql, sql } from '../../platform/database/sql';
import { type Asker, HeavyReads } from '../../platform/heavy-reads';
import { nodeHashes } from '../../platform/node-hashes';
import { endedRecordOf } from '../../rounds/stored/record';
import { AUDITED_ROUND, type AuditedRound, PINNED_TERMS } from '../rounds/audited-round';
import { endedRoundsMatching } from '../rounds/filter';
import type { ExportQuery } from './log.dto';
import { SealedLog } from './sealed-log';
import { asBase64, nodesAt } from './stored-tree';

export const NDJSON = 'application/x-ndjson';

const ROUNDS_A_READ = 100;
const INDEXES_A_READ = 50_000;

/**
 * Streams the log as of one checkpoint. Sealed rounds never change, so it reads a little at a time
 * and holds no connection while a slow client catches up.
 */
@Injectable()
export class Exporter {
  constructor(
    private readonly database: Database,
    private readonly log: SealedLog,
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

    let chosen = sql`log_leaves l WHERE l.operator_id = ${operatorId} AND l.index >= 0 AND l.index < ${size}`;
    if (isPartial(filter)) {
      chosen = sql`${chosen} AND l.round_id IN (SELECT id FROM (${endedRoundsMatching(operatorId, asked)}) matching)`;
    }
    const file = { type: NDJSON, name: `${operatorId}-${size}.ndjson` };
    return this.heavy.download(asker, file, (reader) =>
      this.text(reader, operatorId, header, chosen),
    );
  }

  private async *text(
    reader: Reader,
    operatorId: string,
    header: ExportHeader,
    chosen: Sql,
  ): AsyncGenerator<string, void> {
    const { count } = isPartial(header.filter)
      ? only(await reader.rows(sql<{ count: number }>`SELECT count(*) FROM ${chosen}`))
      : header;
    yield `${JSON.stringify({ ...header, count })}\n`;
    for await (const indexes of this.indexes(reader, chosen)) {
      const lines = await this.lines(operatorId, indexes);
      if (isPartial(header.filter)) await this.prove(operatorId, lines, header.checkpoint.size);
      yield lines.map((line) => `${JSON.stringify(line)}\n`).join('');
    }
  }

  private async *indexes(reader: Reader, chosen: Sql): AsyncGenerator<number[]> {
    for (let after: number | undefined = -1; after !== undefined;) {
      const read: { indexes: number[] }[] = await reader.rows(sql<{ indexes: number[] }>`
        SELECT array_to_json(ARRAY(
          SELECT l.index FROM ${chosen} AND l.index > ${after} ORDER BY l.index LIMIT ${INDEXES_A_READ})) AS indexes`);
      const { indexes } = only(read);
      for (let start = 0; start < indexes.length; start += ROUNDS_A_READ) {
        yield indexes.slice(start, start + ROUNDS_A_READ);
      }
      after = indexes[INDEXES_A_READ - 1];
    }
  }

  private async lines(operatorId: string, indexes: number[]): Promise<ExportLine[]> {
    const rounds = await this.database.byKey(sql<AuditedRound & { index: number }>`
      SELECT l.index, ${AUDITED_ROUND}
      FROM log_leaves l JOIN rounds r ON r.id = l.round_id ${PINNED_TERMS}
      WHERE l.operator_id = ${operatorId} AND l.index = ANY(${indexes}) ORDER BY l.index`);
    return rounds.map((round) => ({ index: round.index, record: endedRecordOf(round, round) }));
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
