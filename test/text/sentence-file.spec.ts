import { readSentences } from '../../src/web/console/languages/sentence-file';

const TEXT = '{\r\n  "close": "Schließen"\r\n}\r\n';
const read = (content) => readSentences(new Blob([content]));

it.each([
  ['UTF-8', TEXT],
  ['UTF-8 with a byte-order mark', `\ufeff${TEXT}`],
  ['UTF-16LE', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
])('reads a file in %s', async (_, content) => {
  expect(await read(content)).toEqual({ close: 'Schließen' });
});

it.each([
  ['not text in UTF-8', Buffer.from(TEXT, 'latin1')],
  ['UTF-16 without a byte-order mark', Buffer.from('{"close": "Zu"}', 'utf16le')],
  ['in line 3', '{\r\n"close": "Zu"\r\n"you": "Du"}'],
  ["Duplicate key 'close'", '{"close": "Zu", "close": "Ende"}'],
  ['one object from keys to sentences', '["Zu"]'],
  ['help is not a known key', '{"help": {"title": "Hilfe"}}'],
  ['larger than 1 MB', ' '.repeat(1_000_001)],
])('says "%s"', async (cause, content) => {
  await expect(read(content)).rejects.toThrow(cause);
});
