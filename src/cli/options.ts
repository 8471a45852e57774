import { isIPv4 } from 'node:net';
import { InvalidArgumentError, Option } from 'commander';
import { UsageError } from '../infra/common';
import { type Kind, reason, slug } from '../infra/validation';

/** Validates an option's value as the API validates the same field. */
export const checked =
  (kind: Kind) =>
  (text: string): string => {
    if (!kind.holds(text)) throw new InvalidArgumentError(`It must be ${kind.expected}.`);
    return (kind.normalize?.(text as never) as string | undefined) ?? text;
  };

export const operatorOption = (): Option =>
  new Option('--operator <name>', 'the casino').argParser(checked(slug('acme')));

export const reasonOption = (): Option =>
  new Option('--reason <text>', 'the reason, which the auditor sees').argParser(checked(reason));

export function baseUrl(text: string): string {
  const url = URL.parse(text);
  if (
    !url ||
    !/^https?:$/.test(url.protocol) ||
    url.username ||
    url.password ||
    /[?#]/.test(text)
  ) {
    throw new InvalidArgumentError(
      'It must be an http or https URL with no credentials, query or fragment.',
    );
  }
  return url.href.replace(/\/+$/, '');
}

export const insecureOption = (): Option =>
  new Option('--insecure', 'allow plain http to another machine');

/** Refuses plain http to another machine, unless `--insecure` was given. */
export function requireSecureUrl({ url, insecure }: { url: string; insecure?: boolean }): void {
  const { protocol, hostname } = new URL(url);
  const isLoopback =
    ['localhost', '[::1]'].includes(hostname) || (isIPv4(hostname) && hostname.startsWith('127.'));
  if (protocol === 'https:' || isLoopback || insecure) return;
  throw new UsageError(
    `${url} is plain http to another machine, so anyone on the network could read or change the traffic. ` +
      'Use https, or add --insecure if you trust the network.',
  );
}
