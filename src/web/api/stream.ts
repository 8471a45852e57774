import { createParser } from 'eventsource-parser';
import type { Round, Session } from './types';

/** This is three missed heartbeats. A connection can die without closing. */
const SILENCE_MS = 16_000;

/** Reads server-sent events until the stream ends or falls silent. EventSource cannot send a token. */
export async function readStream(
  body: ReadableStream<Uint8Array>,
  on: { round: (round: Round) => void; session: (session: Session) => void },
): Promise<void> {
  const parser = createParser({
    onEvent({ event, data }) {
      if (event === 'round') on.round(JSON.parse(data) as Round);
      if (event === 'session') on.session(JSON.parse(data) as Session);
    },
  });
  const [reader, decoder] = [body.getReader(), new TextDecoder()];
  for (;;) {
    const watchdog = setTimeout(() => void reader.cancel(), SILENCE_MS);
    const { done, value } = await reader.read().finally(() => clearTimeout(watchdog));
    if (done) return;
    parser.feed(decoder.decode(value, { stream: true }));
  }
}
