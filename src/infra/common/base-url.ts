import { isIPv4 } from 'node:net';

export const BASE_URL_FORM = 'an http or https URL with no credentials, query or fragment';

/** Gives the URL in its one spelling, with no slash at its end. Null unless the text is `BASE_URL_FORM`. */
export function parseBaseUrl(text: string): string | null {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || /[?#]/.test(text))
    return null;
  return url.href.replace(/\/+$/, '');
}

/** Says why the URL is unsafe, if it is plain http to another machine. */
export function whyInsecure(url: string): string | null {
  const { protocol, hostname } = new URL(url);
  const isLoopback =
    ['localhost', '[::1]'].includes(hostname) || (isIPv4(hostname) && hostname.startsWith('127.'));
  return protocol === 'https:' || isLoopback
    ? null
    : 'is plain http to another machine, so anyone on the network could read or change the traffic';
}
