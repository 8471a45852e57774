import { Column, type ColumnOptions, type ValueTransformer } from 'typeorm';
import { type Time, timeOf } from '../common';

const column = (base: ColumnOptions) => (options?: ColumnOptions) =>
  Column({ ...base, ...options });

const asTime: ValueTransformer = {
  to: (time: Time | null | undefined) => time,
  from: (date: Date | null) => date && timeOf(date),
};

const asHex: ValueTransformer = {
  to: (hex: string | null | undefined) => hex && Buffer.from(hex, 'hex'),
  from: (bytes: Buffer | null) => bytes && bytes.toString('hex'),
};

/** Compared byte by byte: quick, and the same under every locale and C library. */
export const NameColumn = column({ type: 'text', collation: 'C' });
export const TextColumn = column({ type: 'text' });
export const UuidColumn = column({ type: 'uuid' });
export const IntColumn = column({ type: 'integer' });
export const BigIntColumn = column({ type: 'bigint' });
export const FlagColumn = column({ type: 'boolean' });
export const JsonColumn = column({ type: 'jsonb' });
export const TimeColumn = column({ type: 'timestamptz', precision: 3, transformer: asTime });
export const HexColumn = column({ type: 'bytea', transformer: asHex });

export const primary = { primary: true };
export const nullable = { nullable: true };

/**
 * Keeps an index to searches, which always bound this column. Play's plans are made while tables are
 * young, and would take any index that begins with the operator for a way to one row.
 */
export const forSearches = (column: string, least = "'-infinity'") => ({
  where: `${column} >= ${least}`,
});
