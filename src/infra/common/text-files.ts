import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { UsageError } from './usage-error';

export type Chunks = AsyncIterable<Buffer>;

/** An error reaches the reader through the last stream of the pipeline. */
const ignore = () => undefined;

/** How a file that is not text begins, once it is decoded. */
const NOT_TEXT: [RegExp, string][] = [
  [/^PK\p{Cc}{2}/u, 'this is a zip archive; unpack it first'],
  [
    /^\p{Cc}\ufffd/u,
    'this is gzip data; unpack it first, or for verify and audit give it a name that ends in .gz',
  ],
  [/^.?\0/s, 'it is UTF-16 without a byte-order mark, or UTF-32; save it as UTF-8'],
];

/** The file is opened at the first read, so that a failure to open it has a reader to reach. */
export async function* fileChunks(file: string): Chunks {
  const stream = createReadStream(file);
  yield* /\.gz$/i.test(file) ? pipeline(stream, createGunzip(), ignore) : stream;
}

/** Decodes UTF-8, or whatever a byte-order mark says. */
export async function* decodeText(source: Chunks): AsyncGenerator<string, void> {
  const { DecodeStream } = await import('encoding-sniffer');
  const decoder = new DecodeStream({ transportLayerEncodingLabel: 'utf-8' });
  let isFirst = true;
  for await (const text of pipeline(
    Readable.from(source),
    decoder,
    ignore,
  ) as AsyncIterable<string>) {
    const [, cause] = (isFirst && NOT_TEXT.find(([start]) => start.test(text))) || [];
    if (cause) throw new UsageError(cause);
    isFirst = false;
    yield text;
  }
}
