import { useEffect, useState } from 'preact/hooks';

export interface Loading<Data> {
  data?: Data;
  error?: unknown;
}

/** Loads afresh whenever `inputs` change, and drops an answer that comes too late. */
export function useLoaded<Data>(load: () => Promise<Data>, inputs: unknown[]): Loading<Data> {
  const [state, setState] = useState<Loading<Data>>({});
  useEffect(() => {
    let wanted = true;
    setState({});
    load().then(
      (data) => wanted && setState({ data }),
      (error: unknown) => wanted && setState({ error }),
    );
    return () => void (wanted = false);
  }, inputs);
  return state;
}

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export interface Pages<Item> extends Loading<Item[]> {
  /** Absent on the last page. */
  more?: () => void;
}

/**
 * A list that grows a page at a time. Give its component a new `key` to start again. It begins
 * with `kept` if there is that, and tells `keep` of all that it has.
 */
export function usePages<Item>(
  load: (cursor?: string) => Promise<Page<Item>>,
  { kept, keep }: { kept?: Page<Item>; keep?: (all: Page<Item>) => void } = {},
): Pages<Item> {
  const [state, setState] = useState<{ all?: Page<Item>; error?: unknown; isBusy?: boolean }>({
    all: kept,
  });
  const { all, error, isBusy } = state;
  const extend = () => {
    setState({ all, isBusy: true });
    load(all?.nextCursor ?? undefined).then(
      ({ items, nextCursor }) => {
        const longer = { items: [...(all?.items ?? []), ...items], nextCursor };
        keep?.(longer);
        setState({ all: longer });
      },
      (failure: unknown) => setState({ all, error: failure }),
    );
  };
  useEffect(() => {
    if (!all) extend();
  }, []);
  return { data: all?.items, error, more: all?.nextCursor && !isBusy ? extend : undefined };
}
