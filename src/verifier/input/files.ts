import { getSystemErrorMap } from 'node:util';
import { BadFile } from '../../evidence';
import { printable, UsageError } from '../../infra/common';

/** Puts a file's name or a URL on an error that says why it cannot be read. Other errors are bugs. */
export function named(name: string, error: unknown): unknown {
  const { errno = 0, code, message } = error as NodeJS.ErrnoException;
  const isExplained = error instanceof UsageError || error instanceof BadFile;
  let cause = isExplained ? message : getSystemErrorMap().get(errno)?.[1];
  if (String(code).startsWith('Z_')) cause = `the gzip data is damaged (${message})`;
  return cause ? new UsageError(printable(`${name}: ${cause}`), { cause: error }) : error;
}

export const naming = <T>(name: string, read: () => Promise<T>): Promise<T> =>
  read().catch((error: unknown) => {
    throw named(name, error);
  });
