import { getSystemErrorMap } from 'node:util';
import { type Chunks, fileChunks, printable, UsageError } from '../../infra/common';

/** It already names its file. */
class FileError extends UsageError {}

/** Puts the file's name on whatever keeps it from being read. */
export async function naming<T>(file: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    const { errno = 0 } = error as NodeJS.ErrnoException;
    const cause = error instanceof UsageError ? error.message : getSystemErrorMap().get(errno)?.[1];
    if (cause === undefined || error instanceof FileError) throw error;
    throw new FileError(printable(`${file}: ${cause}`), { cause: error });
  }
}

export const reading = <T>(file: string, read: (source: Chunks) => Promise<T>): Promise<T> =>
  naming(file, () => read(fileChunks(file)));
