import { signal } from '@preact/signals';

function parse() {
  const [page = '', query] = location.hash.slice(1).split('?');
  return { page: page || 'rounds', query: Object.fromEntries(new URLSearchParams(query)) };
}

/** The page and its filters live in the fragment, so that Back works and a finding can be linked to. */
export const route = signal<{ page: string; query: Record<string, string | undefined> }>(parse());
addEventListener('hashchange', () => (route.value = parse()));

export const linkTo = (page: string, query: Record<string, string> = {}): string =>
  `#${page}?${new URLSearchParams(query).toString()}`.replace(/\?$/, '');

/** Counts searches, so that the same one made again is read afresh. */
export const searches = signal(0);

export function go(page: string, query: Record<string, string>): void {
  const link = linkTo(page, query);
  if (link === location.hash) searches.value++;
  else location.hash = link;
}
