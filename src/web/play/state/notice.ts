import { signal } from '@preact/signals';
import { codeOf } from '#client';
import { describeError } from '../sentences';

const SHOWN_MS = 7000;

/** A message that is shown for a few seconds. `reason` is its error code, if it has one. */
export const notice = signal<{ sentence: string; reason?: string } | null>(null);
let timer: ReturnType<typeof setTimeout> | undefined;

export function showNotice(sentence: string | null, reason?: string): void {
  clearTimeout(timer);
  notice.value = sentence === null ? null : { sentence, reason };
  timer = setTimeout(() => (notice.value = null), SHOWN_MS);
}

export const showError = (error: unknown): void => showNotice(describeError(error), codeOf(error));
