import { isObject } from '../../../game/engine';
import { faultOfSentence, type Sentences } from '../../../text';

const MAX_FILE_BYTES = 1_000_000;
const MAX_FAULTS = 20;

export const fileOf = (sentences: Sentences): Blob =>
  new Blob([`${JSON.stringify(sentences, null, 2)}\n`], { type: 'application/json' });

/** Decodes UTF-8, or whatever a byte-order mark says. */
async function decode(file: Blob): Promise<string> {
  const { getEncoding } = await import('encoding-sniffer/sniffer');
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = getEncoding(bytes, { transportLayerEncodingLabel: 'utf-8' });
  let text;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`The file is not text in ${encoding}. Save it as JSON in UTF-8.`);
  }
  if (!text.includes('\0')) return text;
  throw new Error('The file is UTF-16 without a byte-order mark, or UTF-32. Save it as UTF-8.');
}

/** `JSON.parse` would silently drop the first of two sentences with the same key. */
async function parseJson(text: string): Promise<unknown> {
  const { parse } = await import('lossless-json');
  try {
    return parse(text);
  } catch (error) {
    const lineOf = (position: string) => text.slice(0, Number(position)).split(/\r\n?|\n/).length;
    const cause = (error as Error).message.replace(
      /at position (\d+)/,
      (_, position: string) => `in line ${lineOf(position)}`,
    );
    throw new Error(`The file is not valid JSON: ${cause}.`);
  }
}

/** Throws an error with a line for each cause. */
export async function readSentences(file: Blob): Promise<Sentences> {
  if (file.size > MAX_FILE_BYTES) throw new Error('The file is larger than 1 MB.');
  const given = await parseJson(await decode(file));
  if (!isObject(given) || Object.keys(given).length === 0)
    throw new Error('The file must be one object from keys to sentences, like the English source.');
  const faults = Object.entries(given).flatMap(([key, sentence]) => {
    const fault = faultOfSentence(key, sentence);
    return fault ? `${key.slice(0, 64)} ${fault}.` : [];
  });
  if (faults.length === 0) return given as Sentences;
  const more = faults.length > MAX_FAULTS ? [`And ${faults.length - MAX_FAULTS} more.`] : [];
  throw new Error([...faults.slice(0, MAX_FAULTS), ...more].join('\n'));
}
