import { effect, signal } from '@preact/signals';
import { user } from './access';
import { linkedZone, zone } from './zone';

export type Query = Record<string, string | undefined>;

/** A page's list and scroll position, which are restored when the user goes back. */
interface Memory {
  list?: unknown;
  scrollY: number;
}

const REMEMBERED = 20;
const memories = new Map<string, Memory>();

/**
 * The console at one of a partner's operators, or at all of them. The operator is not in the fragment,
 * so the browser loads the console anew for another operator, and no list, dialog or reply is left over.
 */
export const addressOf = (operatorId: string | null): string =>
  `${location.pathname}${operatorId ? `?operator=${encodeURIComponent(operatorId)}` : ''}`;

function ownAddress(): string {
  const { partner, operatorId = null } = user.peek() ?? {};
  return addressOf(partner ? operatorId : null);
}

function parse(): { page: string; query: Query; memory: Memory } {
  const entry = history.state as { id: string; owner?: string } | null;
  const signedIn = user.peek();
  const owner = signedIn ? `${signedIn.partner?.id ?? ''}/${signedIn.operatorId ?? ''}` : undefined;
  const isOthers = entry?.owner !== undefined && entry.owner !== owner;
  const id = entry && !isOthers ? entry.id : String(Math.random());
  const address = signedIn ? `${ownAddress()}${location.hash}` : location.href;
  history.replaceState({ id, owner }, '', isOthers ? ownAddress() : address);

  const memory = memories.get(id) ?? { scrollY: 0 };
  memories.set(id, memory);
  for (const old of [...memories.keys()].slice(0, -REMEMBERED)) memories.delete(old);
  const [page = '', search] = location.hash.slice(1).split('?');
  const { timeZone, ...query } = Object.fromEntries(new URLSearchParams(search));
  linkedZone.value = timeZone;
  // The address is what people pass on, so it always names the zone.
  if (page && !timeZone) history.replaceState(history.state, '', linkTo(page, query, zone.peek()));
  return { page: page || 'now', query, memory };
}

/**
 * The page and its filters live in the fragment, so that Back works and a finding can be linked to.
 * Each entry of the tab's history notes whose it is, and is blanked for anyone else.
 */
export const route = signal<ReturnType<typeof parse>>({
  page: '',
  query: {},
  memory: { scrollY: 0 },
});

/** Counts the pages shown, so that each is drawn and read afresh. */
export const visits = signal(0);

function showPage(): void {
  route.value = parse();
  visits.value = visits.peek() + 1;
}

history.scrollRestoration = 'manual';
addEventListener('hashchange', showPage);
// An entry from before the last sign-in may differ only in its operator.
addEventListener('popstate', () => {
  if (user.peek() && `${location.pathname}${location.search}` !== ownAddress()) showPage();
});
addEventListener('scroll', () => (route.peek().memory.scrollY = scrollY));
effect(() => {
  memories.clear();
  if (user.value) showPage();
});

/** A link names its zone, so that whoever opens it sees the same times and days. */
export function linkTo(page: string, query: Query = {}, timeZone = zone.value): string {
  const given = Object.entries({ ...query, timeZone }).filter(
    (entry): entry is [string, string] => !!entry[1],
  );
  return `#${page}?${new URLSearchParams(given).toString()}`;
}

export function reload(): void {
  const { page, query } = route.value;
  // An action may have changed any of the remembered lists.
  for (const memory of memories.values()) memory.list = undefined;
  history.replaceState(history.state, '', linkTo(page, query));
  showPage();
}

/** Adds to the address what the page already shows, with no redrawing and no new entry in the tab's history. */
export function noteInAddress(more: Query): void {
  const shown = route.peek();
  const query = { ...shown.query, ...more };
  history.replaceState(history.state, '', linkTo(shown.page, query));
  route.value = { ...shown, query };
}

export function navigate(page: string, query: Query): void {
  const link = linkTo(page, query);
  if (link === location.hash) reload();
  else location.hash = link;
}

export const clearAddress = (): void => history.replaceState(null, '', location.pathname);
