import { signal } from '@preact/signals';
import { answerTo, codeOf, createApi, isCredential, Refused, type Reply } from '../api/client';
import { stored } from '../common/storage';

const SIGN_IN_TIMEOUT_MS = 10_000;

/** Kept for this tab alone, so that a reload does not ask for it again. */
export const keptKey = stored<string>('key', 'sessionStorage');
let key: string | null = null;

export const api = createApi(() => key);

/** Who is signed in. */
export const user = signal<{ operatorId: string; name: string | null; scopes: string[] } | null>(
  null,
);

/** The key stopped working while it was in use. */
export const wasTurnedAway = signal(false);

export const may = (scope: string): boolean => user.value?.scopes.includes(scope) ?? false;

export function forgetKey(): void {
  key = null;
  keptKey.write(null);
  user.value = null;
}

export const read = <Data>(request: Promise<Reply<Data>>): Promise<Data> =>
  answerTo(request).catch((error: unknown) => {
    if (codeOf(error) === 'unauthenticated' && wasInUse()) {
      wasTurnedAway.value = true;
      forgetKey();
    }
    throw error;
  });

const wasInUse = () => user.peek() !== null || keptKey.read() === key;

export async function signIn(given: string): Promise<void> {
  wasTurnedAway.value = false;
  if (!isCredential(given)) throw new Refused('unauthenticated', 'That is not a key.');
  key = given;
  const signal = AbortSignal.timeout(SIGN_IN_TIMEOUT_MS);
  const { name, scopes } = await read(api.GET('/keys/current', { signal }));
  const { id } = await read(api.GET('/operator', { signal }));
  keptKey.write(given);
  user.value = { operatorId: id, name, scopes };
}
