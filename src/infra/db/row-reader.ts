import type { FieldDef } from 'pg';
import { UnreadableValue } from '../common';
import { rowParserFor } from './column-types';
import { camelCase } from './sql';

/** Turns one statement's rows into objects, with fields in camel case. */
export class RowReader {
  private readonly columns: { field: string; parse: (text: string) => unknown }[];
  private readonly blank: Record<string, unknown>;

  constructor(fields: FieldDef[]) {
    this.columns = fields.map(({ name, dataTypeID }) => ({
      field: camelCase(name),
      parse: rowParserFor(dataTypeID),
    }));
    this.blank = { ...Object.fromEntries(this.columns.map(({ field }) => [field, null])) };
  }

  read(texts: (string | null)[]): unknown {
    // Copies of one object share its shape; a row built field by field would be a slow dictionary.
    const row = { ...this.blank };
    let index = 0;
    for (const { field, parse } of this.columns) {
      const text = texts[index++];
      try {
        if (typeof text === 'string') row[field] = parse(text);
      } catch (cause) {
        throw new UnreadableValue(`${field} holds ${String(text)}, which is out of range`, {
          cause,
        });
      }
    }
    return row;
  }
}
