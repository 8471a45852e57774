import type { Round } from './types';

/** Three missed heartbeats. A connection can die without ever closing. */
const SILENCE_MS = 16_000;

/** Reads server-sent rounds until the stream ends or falls silent. EventSource cannot send a token. */
export async function readRounds(
  body: ReadableStream<Uint8Array>,
  onRound: (round: Round) => void,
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
      const json = /^event: round\ndata: (.*)$/.exec(message)?.[1];
      if (json) onRound(JSON.parse(json) as Round);
    }
  }
}
