import type { Schemas } from '../api/types';
import { type Pages, useLoaded } from '../common/loading';
import { count } from './format';
import { type Column, Grid } from './grid';
import { Banner, ErrorMessage, TooLarge } from './parts';

type Totals<Sum> = Schemas['SearchCount'] & { totals?: Sum[]; currenciesTooLarge?: string[] };

interface TotalsProps<Sum> {
  /** What the search lists, such as `round`. */
  noun: string;
  plural?: string;
  load: () => Promise<Totals<Sum>>;
  columns?: Column<Sum>[];
}

/** Totals are remembered under the first item of their list. So Back, which restores a list, restores its totals too. */
const remembered = new WeakMap<object, unknown>();

function LoadedTotals<Sum>({
  first,
  noun,
  plural = `${noun}s`,
  load,
  columns,
}: TotalsProps<Sum> & { first: object }) {
  const { error } = useLoaded(
    async () => remembered.get(first) ?? remembered.set(first, await load()),
  );
  const found = remembered.get(first) as Totals<Sum> | undefined;
  if (error) return <ErrorMessage error={error} />;
  const className = `stack totals${columns ? ' with-sums' : ''}`;
  if (!found) return <p class={`${className} muted`}>Counting…</p>;
  const many = `${count(found.count)} ${found.count === 1 ? noun : plural}`;
  return (
    <div class={className}>
      {found.shortened ? (
        <Banner tone={columns ? 'warning' : 'neutral'} title={`More than ${many}`}>
          {columns
            ? `These totals cover only the newest ${count(found.count)}.`
            : 'No more are counted.'}{' '}
          Narrow the search to count them all.
        </Banner>
      ) : (
        <b>{many} in all</b>
      )}
      <TooLarge currencies={found.currenciesTooLarge} />
      {columns && <Grid rows={found.totals ?? []} columns={columns} />}
    </div>
  );
}

/** The count and totals of a whole search. They are read after the first page, which then need not wait. */
export function SearchTotals<Sum>({
  pages,
  ...totals
}: TotalsProps<Sum> & { pages: Pages<object> }) {
  const first = pages.data?.[0];
  return first ? <LoadedTotals first={first} {...totals} /> : null;
}
