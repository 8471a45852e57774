import type { Readable } from 'node:stream';
import { StreamableFile } from '@nestjs/common';

export interface Download {
  type: string;
  /** Never a caller's text, since it goes into a header as it is. */
  name: string;
}

export function attachment(content: string | Readable, { type, name }: Download): StreamableFile {
  const headers = { type, disposition: `attachment; filename="${name}"` };
  return typeof content === 'string'
    ? new StreamableFile(Buffer.from(content), headers)
    : new StreamableFile(content, headers);
}
