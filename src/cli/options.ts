import { InvalidArgumentError, Option } from 'commander';
import { BASE_URL_FORM, parseBaseUrl, UsageError, whyInsecure } from '../infra/common';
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
  const url = parseBaseUrl(text);
  if (url === null) throw new InvalidArgumentError(`It must be ${BASE_URL_FORM}.`);
  return url;
}

export const insecureOption = (): Option =>
  new Option('--insecure', 'allow plain http to another machine');

/** Refuses plain http to another machine, unless `--insecure` was given. */
export function requireSecureUrl({ url, insecure }: { url: string; insecure?: boolean }): void {
  const cause = insecure ? null : whyInsecure(url);
  if (cause)
    throw new UsageError(`${url} ${cause}. Use https, or add --insecure if you trust the network.`);
}
