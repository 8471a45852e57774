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

interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export interface Pages<Item> extends Loading<Item[]> {
  /** Absent on the last page. */
  more?: () => void;
}

/** A list that grows a page at a time. Give its component a new `key` to start again. */
export function usePages<Item>(load: (cursor?: string) => Promise<Page<Item>>): Pages<Item> {
  const [asked, ask] = useState<{ cursor?: string; before?: Item[] }>({});
  const [state, setState] = useState<Pages<Item>>({});
  useEffect(() => {
    const { cursor, before } = asked;
    setState({ data: before });
    load(cursor).then(
      ({ items, nextCursor }) => {
        const data = [...(before ?? []), ...items];
        const more = nextCursor ? () => ask({ cursor: nextCursor, before: data }) : undefined;
        setState({ data, more });
      },
      (error: unknown) =>
        setState({ data: before, error, more: before && (() => ask({ ...asked })) }),
    );
  }, [asked]);
  return state;
}
