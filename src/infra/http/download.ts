import type { Readable } from 'node:stream';
import { StreamableFile } from '@nestjs/common';

export interface Download {
  type: string;
  /** Never a caller's text, since it goes into a header as it is. */
  name: string;
  /** A signed checkpoint in the file says how many lines follow, so a verifier notices any that are missing. */
  statesItsSize?: boolean;
}

/** If one of these streams is slow to make, it may be sent without a `Content-Length`. */
export const sizedStreams = new WeakSet<Readable>();

export function attachment(
  content: string | Readable,
  { type, name, statesItsSize }: Download,
): StreamableFile {
  if (statesItsSize && typeof content !== 'string') sizedStreams.add(content);
  const headers = { type, disposition: `attachment; filename="${name}"` };
  return typeof content === 'string'
    ? new StreamableFile(Buffer.from(content), headers)
    : new StreamableFile(content, headers);
}
