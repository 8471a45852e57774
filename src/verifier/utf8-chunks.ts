import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';

export type Chunks = AsyncIterable<Buffer>;

const SIGNATURE_BYTES = 4;

export const fileChunks = (file: string): Chunks => createReadStream(file);

/** The bytes as UTF-8, whether they came gzipped, as UTF-16, or both. */
export async function* utf8Chunks(source: Chunks): Chunks {
  let { start, chunks } = await peek(source);
  if (start[0] === 0x1f && start[1] === 0x8b) ({ start, chunks } = await peek(gunzip(chunks)));
  const encoding = utf16Of(start);
  yield* encoding ? transcoded(chunks, encoding) : chunks;
}

async function* transcoded(chunks: Chunks, encoding: string): Chunks {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
  yield Buffer.from(decoder.decode());
}

/** Without a byte-order mark, the zero half of the first ASCII character shows the order. */
export function utf16Of([first, second]: Buffer): string | null {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return 'utf-16be';
  return null;
}

// An error reaches the reader through the stream that is returned.
const gunzip = (chunks: Chunks): Chunks =>
  pipeline(Readable.from(chunks, { objectMode: false }), createGunzip(), () => undefined);

/** Looks at the first bytes without seeking, so that the file may be a pipe. */
async function peek(source: Chunks): Promise<{ start: Buffer; chunks: Chunks }> {
  const rest = source[Symbol.asyncIterator]();
  let start = Buffer.alloc(0);
  while (start.length < SIGNATURE_BYTES) {
    const next = await rest.next();
    if (next.done) break;
    start = Buffer.concat([start, next.value]);
  }
  async function* chunks(): Chunks {
    try {
      yield start;
      yield* { [Symbol.asyncIterator]: () => rest };
    } finally {
      await rest.return?.();
    }
  }
  return { start, chunks: chunks() };
}
