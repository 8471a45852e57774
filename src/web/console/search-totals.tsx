import type { Schemas } from '../api/types';
import { type Pages, useLoaded } from '../common/loading';
import { count, pluralize } from './format';
import { type Column, Grid } from './grid';
import { Banner, ErrorMessage, TooLarge } from './parts';
import { route } from './route';

type Totals<Sum> = Schemas['SearchCount'] & { totals?: Sum[]; currenciesTooLarge?: string[] };

interface TotalsProps<Sum> {
  /** What the search lists, such as `round`. */
  noun: string;
  load: () => Promise<Totals<Sum>>;
  columns?: Column<Sum>[];
}

function LoadedTotals<Sum>({ noun, load, columns }: TotalsProps<Sum>) {
  // They are remembered with their list, so that Back finds the page as it was left.
  const { memory } = route.peek();
  const { error } = useLoaded(async () => (memory.totals ??= await load()));
  const found = memory.totals as Totals<Sum> | undefined;
  if (error) return <ErrorMessage error={error} />;
  const className = `stack totals${columns ? ' with-sums' : ''}`;
  if (!found) return <p class={`${className} muted`}>Counting…</p>;
  const many = pluralize(found.count, noun);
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
}: TotalsProps<Sum> & { pages: Pages<unknown> }) {
  return pages.data?.length ? <LoadedTotals {...totals} /> : null;
}
