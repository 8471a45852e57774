import type { ComponentChildren } from 'preact';
import type { Pages } from '../common/loading';
import { moneyOf } from './amounts';
import { Progress } from './parts';

export type Column<Row> = [
  title: string,
  cell: (row: Row) => ComponentChildren,
  kind?: 'number' | 'text',
];

export const moneyColumn = <Field extends string>(
  title: string,
  field: Field,
): Column<Record<Field, number> & { currency: string; operatorId?: string }> => [
  title,
  (row) => moneyOf(row.currency, row.operatorId).full(row[field]),
  'number',
];

interface GridProps<Row> {
  rows: Row[];
  columns: Column<Row>[];
  /** Without this sentence, a grid with no rows shows nothing. */
  empty?: string;
}

export function Grid<Row>({ rows, columns, empty }: GridProps<Row>) {
  if (rows.length === 0) return empty ? <p class="muted">{empty}</p> : null;
  return (
    <div class="grid">
      <table>
        <thead>
          <tr>
            {columns.map(([title, , kind]) => (
              <th key={title} class={kind} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, place) => (
            <tr key={place}>
              {columns.map(([title, cell, kind]) => (
                <td key={title} class={kind} data-title={title}>
                  <div>{cell(row)}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function PagedGrid<Row>({
  pages,
  ...grid
}: Omit<GridProps<Row>, 'rows'> & { pages: Pages<Row> }) {
  return (
    <>
      {pages.data && <Grid rows={pages.data} {...grid} />}
      <Progress of={pages} />
      {pages.more && (
        <button type="button" class="button" onClick={pages.more}>
          Show more
        </button>
      )}
    </>
  );
}
