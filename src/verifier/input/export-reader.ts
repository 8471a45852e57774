import {
  BadLine,
  type BookLine,
  type ExportHeader,
  type ExportLine,
  INSTANT,
  isSelective,
  type Line,
  listOf,
  type LogName,
  NotJson,
  OBJECT,
  optional,
  parseObject,
  requireShape,
  requireUndamaged,
  type Shape,
  show,
  TEXT,
  wholeFrom,
} from '../../evidence';
import type { Fields } from '../../game/engine';
import { UsageError } from '../../infra/common';
import { FILTER_FIELDS } from '../filter';
import { inLog, type Where } from '../findings';
import { CutShort } from './lines';

const COUNT = wholeFrom(0);
export const PROOF = listOf(TEXT, 'a list of hashes');

const HEADER = {
  checkpoint: OBJECT,
  count: COUNT,
  filter: OBJECT,
  consistency: optional(OBJECT),
  sealedBefore: optional(INSTANT),
  frontier: optional(PROOF),
};
export const CHECKPOINT = { size: COUNT, rootHash: TEXT, note: TEXT, verifierKey: TEXT };
const CONSISTENCY = { fromSize: COUNT, proof: PROOF };
const LINE_SHAPES: Record<LogName, Shape> = {
  rounds: { index: COUNT, record: OBJECT, proof: optional(PROOF) },
  books: { index: COUNT, entry: OBJECT },
};

export type RoundLine = ExportLine & Pick<Line, 'replayedLeaf'> & { where: Where };
export type EntryLine = BookLine & { where: Where; proof?: undefined };
export interface LineOf {
  rounds: RoundLine;
  books: EntryLine;
}

export async function readHeader(
  lines: AsyncGenerator<Line, void>,
  log: LogName,
): Promise<ExportHeader> {
  const { value: line } = await lines.next();
  if (!line) throw new BadLine(1, 'the file is empty');
  const fields = parseObject(line);
  if (!('checkpoint' in fields)) {
    throw new BadLine(line.number, `this is not an export's header: ${describeOther(fields)}`);
  }
  requireShape(line, fields, HEADER);
  const header = fields as unknown as ExportHeader;
  requireShape(line, header.checkpoint, CHECKPOINT, 'checkpoint.');
  requireUndamaged(header.checkpoint.note, line.number);
  requireShape(line, header.filter, FILTER_FIELDS, 'filter.');
  if (header.consistency) requireShape(line, header.consistency, CONSISTENCY, 'consistency.');
  if (header.filter.fromIndex === 0) delete header.filter.fromIndex;
  const isBooks = /^ventuno\/[^/]+\/books\n/.test(header.checkpoint.note);
  if (isBooks && log === 'rounds')
    throw new BadLine(line.number, 'these are the books, which belong after --books');
  if (!isBooks && log === 'books')
    throw new BadLine(line.number, 'these are not the books, from GET /audit/books/export');
  const unknown = Object.keys(header.filter).find((name) => !Object.hasOwn(FILTER_FIELDS, name));
  if (unknown !== undefined)
    throw new BadLine(line.number, `this version does not know the filter ${show(unknown)}`);
  if (isBooks && isSelective(header.filter))
    throw new UsageError('the books take no filter but fromIndex');
  return header;
}

function describeOther(fields: Fields): string {
  if ('record' in fields) return 'it is a round, and the header should come before it';
  if ('note' in fields) return 'it is a checkpoint, which belongs after --since';
  if ('code' in fields && 'detail' in fields) {
    return `it is an error from the server, ${show(fields.detail)}`;
  }
  return 'it has no checkpoint';
}

/** Reads the lines after the header. A record or an entry is an object, and is otherwise unchecked. */
export async function* readLines<Log extends LogName>(
  lines: AsyncGenerator<Line, void>,
  log: Log,
): AsyncGenerator<LineOf[Log]> {
  for await (const line of lines) {
    let fields: Fields;
    try {
      fields = line.replayedLeaf ? (JSON.parse(line.text) as Fields) : parseObject(line);
    } catch (error) {
      const isUnfinished = error instanceof NotJson && line.text.startsWith('{');
      if (!isUnfinished || !(await lines.next()).done) throw error;
      throw new CutShort(line.number, 'the last line is not a whole JSON value');
    }
    if ('checkpoint' in fields) {
      throw new BadLine(line.number, 'a second export starts here; verify each on its own');
    }
    requireShape(line, fields, LINE_SHAPES[log]);
    const { index, record } = fields as unknown as ExportLine;
    const roundId = log === 'rounds' && typeof record.id === 'string' ? record.id : null;
    fields.where = { ...inLog(log), line: line.number, index, roundId };
    // It is always set, so that a field of this name in the file cannot skip the replay.
    fields.replayedLeaf = line.replayedLeaf;
    yield fields as unknown as LineOf[Log];
  }
}
