import type { Round, Session } from './types';

/** Three missed heartbeats. A connection can die without ever closing. */
const SILENCE_MS = 16_000;

/** Reads server-sent events until the stream ends or falls silent. EventSource cannot send a token. */
export async function readStream(
  body: ReadableStream<Uint8Array>,
  on: { round: (round: Round) => void; session: (session: Session) => void },
): Promise<void> {
  const reader = body.getReader();
  const decoder = new TextDecoder();
  let unfinished = '';
  for (;;) {
    const watchdog = setTimeout(() => void reader.cancel(), SILENCE_MS);
    const { done, value } = await reader.read().finally(() => clearTimeout(watchdog));
    if (done) return;
    const messages = (unfinished + decoder.decode(value, { stream: true })).split('\n\n');
    unfinished = messages.pop() ?? '';
    for (const message of messages) {
      const [, name, json = ''] = /^event: (\w+)\ndata: (.*)$/s.exec(message) ?? [];
      if (name === 'round') on.round(JSON.parse(json) as Round);
      if (name === 'session') on.session(JSON.parse(json) as Session);
    }
  }
}
