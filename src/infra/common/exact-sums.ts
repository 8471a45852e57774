import { groupBy } from './group-by';

/** A row whose sums have every digit, whatever their size. */
export type Exact<Row> = { [Field in keyof Row]: Row[Field] extends number ? bigint : Row[Field] };

/** The same as Postgres gives it, with each `numeric` sum as text. */
export type ExactAsText<Row> = {
  [Field in keyof Row]: Row[Field] extends number ? string : Row[Field];
};

type SumOf<Row> = { [Field in keyof Row]: Row[Field] extends number ? Field : never }[keyof Row];

interface InCurrency {
  currency: string;
}

export function parseSums<Row>(row: ExactAsText<Row>, sums: readonly SumOf<Row>[]): Exact<Row> {
  const parsed = sums.map((field) => [field, BigInt(row[field] as string)] as const);
  return { ...row, ...Object.fromEntries(parsed) } as Exact<Row>;
}

/** One row for each combination of the `keys`, in their order. A row that lacks a sum adds nothing to that sum. */
export function sumBy<Key extends string, Sum extends string>(
  rows: NoInfer<Record<Key, string> & Partial<Record<Sum, bigint>>>[],
  keys: readonly Key[],
  sums: readonly Sum[],
): (Record<Key, string> & Record<Sum, bigint>)[] {
  const groups = groupBy(rows, (row) => keys.map((key) => row[key]).join('\n'));
  return [...groups]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, own]) => {
      const total = (sum: Sum) =>
        own.reduce((all, row: Partial<Record<Sum, bigint>>) => all + (row[sum] ?? 0n), 0n);
      const fields = [
        ...keys.map((key) => [key, own[0][key]]),
        ...sums.map((sum) => [sum, total(sum)]),
      ];
      return Object.fromEntries(fields) as Record<Key, string> & Record<Sum, bigint>;
    });
}

/** The currencies in which some sum is too large for a JSON number to hold exactly. */
export function findTooLarge(rows: InCurrency[]): string[] {
  const isTooLarge = (value: unknown) =>
    typeof value === 'bigint' && !Number.isSafeInteger(Number(value));
  const found = rows.filter((row) => Object.values(row).some(isTooLarge));
  return [...new Set(found.map(({ currency }) => currency))].sort();
}

export const withoutCurrencies = <Row extends InCurrency>(rows: Row[], left: string[]): Row[] =>
  rows.filter(({ currency }) => !left.includes(currency));

/** The rows for a JSON answer, which leaves out the currencies that are too large. */
export function toJsonRows<Row extends InCurrency>(
  rows: (Exact<Row> & InCurrency)[],
  tooLarge: string[],
): Row[] {
  return withoutCurrencies(rows, tooLarge).map(
    (row) =>
      Object.fromEntries(
        Object.entries<unknown>(row).map(([field, value]) => [
          field,
          typeof value === 'bigint' ? Number(value) : value,
        ]),
      ) as unknown as Row,
  );
}
