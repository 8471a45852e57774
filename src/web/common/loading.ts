import { useEffect, useState } from 'preact/hooks';

export interface Loading<Data> {
  data?: Data;
  error?: unknown;
}

/** The state of some asynchronous work, which `start` begins. */
export function useTask<Data>() {
  const [state, setState] = useState<Loading<Data> & { isBusy?: boolean }>({});
  const start = (work: () => Promise<Data>) => {
    setState({ isBusy: true });
    work().then(
      (data) => setState({ data }),
      (error: unknown) => setState({ error }),
    );
  };
  return { ...state, start, reset: () => setState({}) };
}

/** Loads once. To load again, give the component a new `key`. */
export function useLoaded<Data>(load: () => Promise<Data>): Loading<Data> {
  const task = useTask<Data>();
  useEffect(() => task.start(load), []);
  return task;
}

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export interface Pages<Item> extends Loading<Item[]> {
  /** Absent on the last page. */
  more?: () => void;
}

/** A list that grows a page at a time. It is kept in `cache`, so that it can outlive the component. */
export function usePages<Item>(
  load: (cursor?: string) => Promise<Page<Item>>,
  cache: { list?: unknown } = {},
): Pages<Item> {
  const [state, setState] = useState<{ all?: Page<Item>; error?: unknown; isBusy?: boolean }>({
    all: cache.list as Page<Item> | undefined,
  });
  const { all, error, isBusy } = state;
  const extend = () => {
    setState({ all, isBusy: true });
    load(all?.nextCursor ?? undefined).then(
      ({ items, nextCursor }) => {
        const longer = { items: [...(all?.items ?? []), ...items], nextCursor };
        cache.list = longer;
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
