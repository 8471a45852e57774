import { signal } from '@preact/signals';
import { codeOf } from '../../api/client';
import { wordFor } from '../../text/describe';
import { words } from './session';

const SHOWN_MS = 7000;

/** A sentence that tells the player why something was not done. */
export const notice = signal<string | null>(null);
let timer: ReturnType<typeof setTimeout> | undefined;

export function tell(sentence: string | null): void {
  clearTimeout(timer);
  notice.value = sentence;
  timer = setTimeout(() => (notice.value = null), SHOWN_MS);
}

export function sentenceFor(error: unknown): string {
  const { refusals } = words.value;
  const code = codeOf(error);
  return wordFor(refusals, code in refusals ? code : 'other');
}

export const tellRefusal = (error: unknown): void => tell(sentenceFor(error));
