import {
  type BookLine,
  type ExportHeader,
  type ExportLine,
  INSTANT,
  listOf,
  type LogName,
  OBJECT,
  optional,
  type Shape,
  show,
  TEXT,
  wholeFrom,
} from '../../evidence';
import type { Fields } from '../../game/engine';
import { FILTER_FIELDS } from '../filter';
import { requireUndamaged } from './damaged-note';
import { BadLine, CutShort, type Line } from './lines';
import { NotJson, parseObject, requireShape } from './strict-json';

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
const ROUND = { index: COUNT, record: OBJECT, proof: optional(PROOF) };

const ENTRY = { index: COUNT, entry: OBJECT };

export interface NumberedLine extends ExportLine {
  number: number;
}

export async function readHeader(
  lines: AsyncGenerator<Line, void>,
  log: LogName = 'rounds',
): Promise<ExportHeader> {
  const { value: line } = await lines.next();
  if (!line) throw new BadLine(1, 'the file is empty');
  const fields = parseObject(line);
  if (!('checkpoint' in fields)) {
    throw new BadLine(line.number, `this is not an export's header: ${whatElse(fields)}`);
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
  if (unknown === undefined) return header;
  throw new BadLine(line.number, `this version does not know the filter ${show(unknown)}`);
}

function whatElse(fields: Fields): string {
  if ('record' in fields) return 'it is a round, and the header should come before it';
  if ('note' in fields) return 'it is a checkpoint, which belongs after --since';
  if ('code' in fields && 'detail' in fields) {
    return `it is an error from the server, ${show(fields.detail)}`;
  }
  return 'it has no checkpoint';
}

/** The lines after the header. Their records are objects, and otherwise unchecked. */
export const readRounds = (lines: AsyncGenerator<Line, void>) =>
  readLines<ExportLine>(lines, ROUND);

export const readEntries = (lines: AsyncGenerator<Line, void>) => readLines<BookLine>(lines, ENTRY);

async function* readLines<Read>(
  lines: AsyncGenerator<Line, void>,
  shape: Shape,
): AsyncGenerator<Read & { number: number }> {
  for await (const line of lines) {
    let fields: Fields;
    try {
      fields = parseObject(line);
    } catch (error) {
      const isUnfinished = error instanceof NotJson && line.text.startsWith('{');
      if (!isUnfinished || !(await lines.next()).done) throw error;
      throw new CutShort(line.number, 'the last line is not a whole JSON value');
    }
    if ('checkpoint' in fields) {
      throw new BadLine(line.number, 'a second export starts here; verify each on its own');
    }
    requireShape(line, fields, shape);
    yield { ...(fields as Read), number: line.number };
  }
}
