import { signal } from '@preact/signals';
import { codeOf, isCredential, VentunoError } from '#client';
import { createApi, type Reply, unwrap } from '../api/client';
import { stored } from '../common/storage';

const SIGN_IN_TIMEOUT_MS = 10_000;

/** The key is stored for this tab only, so that a reload does not ask for it again. */
export const storedKey = stored<string>('key', 'sessionStorage');
let key: string | null = null;

export const api = createApi(() => key);

/** Who is signed in. */
export const user = signal<{ operatorId: string; name: string | null; scopes: string[] } | null>(
  null,
);

/** The key stopped working while it was in use. */
export const wasKeyRejected = signal(false);

export const hasScope = (scope: string): boolean => user.value?.scopes.includes(scope) ?? false;

export function forgetKey(): void {
  key = null;
  storedKey.write(null);
  user.value = null;
}

export const read = <Data>(request: Promise<Reply<Data>>): Promise<Data> =>
  unwrap(request).catch((error: unknown) => {
    if (codeOf(error) === 'unauthenticated' && wasInUse()) {
      wasKeyRejected.value = true;
      forgetKey();
    }
    throw error;
  });

const wasInUse = () => user.peek() !== null || storedKey.read() === key;

export async function signIn(given: string): Promise<void> {
  wasKeyRejected.value = false;
  if (!isCredential(given)) throw new VentunoError('unauthenticated', 'That is not a key.');
  key = given;
  const signal = AbortSignal.timeout(SIGN_IN_TIMEOUT_MS);
  const { name, scopes } = await read(api.GET('/keys/current', { signal }));
  const { id } = await read(api.GET('/operator', { signal }));
  storedKey.write(given);
  user.value = { operatorId: id, name, scopes };
}
