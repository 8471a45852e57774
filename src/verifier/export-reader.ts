import type { ExportHeader, ExportLine } from '../evidence/export';
import { show } from '../evidence/replay/discrepancy';
import { type Fields, listOf, OBJECT, optional, TEXT, wholeFrom } from '../evidence/shape';
import { FILTER_FIELDS } from './filter';
import { BadLine, CutShort, type Line } from './lines';
import { NotJson, parseObject, requireShape } from './strict-json';

const COUNT = wholeFrom(0);
const PROOF = listOf(TEXT, 'a list of hashes');

const HEADER = { checkpoint: OBJECT, count: COUNT, filter: OBJECT, consistency: optional(OBJECT) };
const CHECKPOINT = { size: COUNT, rootHash: TEXT, note: TEXT, verifierKey: TEXT };
const CONSISTENCY = { fromSize: COUNT, proof: PROOF };
const ROUND = { index: COUNT, record: OBJECT, proof: optional(PROOF) };

export interface NumberedLine extends ExportLine {
  number: number;
}

export async function readHeader(lines: AsyncGenerator<Line, void>): Promise<ExportHeader> {
  const { value: line } = await lines.next();
  if (!line) throw new BadLine(1, 'the file is empty');
  if (line.text.startsWith('PK\x03\x04')) {
    throw new BadLine(line.number, 'this is a zip archive; unpack it first');
  }
  const fields = parseObject(line);
  if (!('checkpoint' in fields)) {
    throw new BadLine(line.number, `this is not an export's header: ${whatElse(fields)}`);
  }
  requireShape(line, fields, HEADER);
  const header = fields as unknown as ExportHeader;
  requireShape(line, header.checkpoint, CHECKPOINT, 'checkpoint.');
  requireShape(line, header.filter, FILTER_FIELDS, 'filter.');
  if (header.consistency) requireShape(line, header.consistency, CONSISTENCY, 'consistency.');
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
export async function* readRounds(lines: AsyncGenerator<Line, void>): AsyncGenerator<NumberedLine> {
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
    requireShape(line, fields, ROUND);
    const { index, record, proof } = fields as unknown as ExportLine;
    yield { number: line.number, index, record, proof };
  }
}
