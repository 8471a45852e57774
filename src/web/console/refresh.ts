import { useEffect, useState } from 'preact/hooks';
import type { Loading, Page } from '../common/loading';

export const settle = <Data>(work: Promise<Data>): Promise<Loading<Data>> =>
  work.then(
    (data) => ({ data }),
    (error: unknown) => ({ error }),
  );

interface RefreshOptions {
  everyMs: number;
  /** While this is true, the data stays as it is. */
  isPaused?: () => boolean;
  /** A change of this value loads at once. */
  key?: unknown;
}

/** Loads again and again while the tab is shown. A failure removes the last data, so that old data never looks current. */
export function useRefreshed<Data>(
  load: () => Promise<Data>,
  { everyMs, isPaused, key }: RefreshOptions,
): Loading<Data> {
  const [state, setState] = useState<Loading<Data>>({});
  useEffect(() => {
    let [isBusy, isStopped] = [false, false];
    const refresh = async () => {
      isBusy = true;
      const loaded = await settle(load());
      isBusy = false;
      if (!isStopped && !isPaused?.()) setState(loaded);
    };
    const refreshIfShown = () => {
      if (!isBusy && !document.hidden && !isPaused?.()) void refresh();
    };
    void refresh();
    const timer = setInterval(refreshIfShown, everyMs);
    document.addEventListener('visibilitychange', refreshIfShown);
    return () => {
      isStopped = true;
      clearInterval(timer);
      document.removeEventListener('visibilitychange', refreshIfShown);
    };
  }, [key]);
  return state;
}

/** The first `count` pages of a list, as one page. */
export async function readPages<Item>(
  load: (cursor?: string) => Promise<Page<Item>>,
  count: number,
): Promise<Page<Item>> {
  let all = await load();
  for (let pages = 1; pages < count && all.nextCursor; pages++) {
    const { items, nextCursor } = await load(all.nextCursor);
    all = { items: [...all.items, ...items], nextCursor };
  }
  return all;
}

/** How often a dialog reads its figures again. */
export const IN_DIALOG = { everyMs: 3000 };
