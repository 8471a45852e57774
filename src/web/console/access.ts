import { signal } from '@preact/signals';
import { codeOf, isCredential, VentunoError } from '#client';
import { createApi, type Reply, unwrap } from '../api/client';
import type { Schemas } from '../api/types';
import { stored } from '../common/storage';

const SIGN_IN_TIMEOUT_MS = 10_000;

/** The key is stored for this tab only, so that a reload does not ask for it again. */
export const storedKey = stored<string>('key', 'sessionStorage');
let key: string | null = null;

export const api = createApi(() => key);

interface User {
  keyId: string;
  name: string | null;
  scopes: string[];
  /** Null while a partner looks at all of its operators. It is fixed until the user signs out or the page loads again. */
  operatorId: string | null;
  partner: { id: string; operators: Schemas['OperatorStatus'][] } | null;
}

/** Who is signed in. */
export const user = signal<User | null>(null);

export const OPERATOR_HEADER = 'Ventuno-Operator';

api.use({
  onRequest({ request }) {
    const { partner, operatorId } = user.peek() ?? {};
    if (partner && operatorId) request.headers.set(OPERATOR_HEADER, operatorId);
  },
});

/** The address names an operator that the key cannot use. */
export class OperatorOutOfReach extends Error {}

/** The key stopped working while it was in use. */
export const wasKeyRejected = signal(false);

export const hasScope = (scope: string): boolean => user.value?.scopes.includes(scope) ?? false;

export function forgetKey(): void {
  key = null;
  storedKey.write(null);
  user.value = null;
}

/** A reply that arrives after its user has signed out never settles, so that it cannot reach the next user's page. */
export function read<Data>(request: Promise<Reply<Data>>): Promise<Data> {
  const requester = user.peek();
  return unwrap(request)
    .finally(() => (user.peek() === requester ? undefined : new Promise(() => undefined)))
    .catch((error: unknown) => {
      if (codeOf(error) === 'unauthenticated' && wasInUse()) {
        wasKeyRejected.value = true;
        forgetKey();
      }
      throw error;
    });
}

const wasInUse = () => user.peek() !== null || storedKey.read() === key;

export async function signIn(given: string): Promise<void> {
  wasKeyRejected.value = false;
  if (!isCredential(given)) throw new VentunoError('unauthenticated', 'That is not a key.');
  key = given;
  const signal = AbortSignal.timeout(SIGN_IN_TIMEOUT_MS);
  const { id: keyId, name, scopes, partnerId } = await read(api.GET('/keys/current', { signal }));
  const partner = partnerId ? { id: partnerId, operators: await loadOperators(signal) } : null;
  const own = partner ? null : await read(api.GET('/operator', { signal }));
  const reachable = own ? [own] : partner?.operators;
  const addressed = new URLSearchParams(location.search).get('operator');
  if (addressed && !reachable?.some(({ id }) => id === addressed))
    throw new OperatorOutOfReach(
      `This link is for the operator “${addressed}”, which this key cannot use.`,
    );
  storedKey.write(given);
  user.value = {
    keyId,
    name,
    scopes,
    partner,
    operatorId: own?.id ?? (addressed === '' ? null : addressed),
  };
}

async function loadOperators(
  signal: AbortSignal,
  cursor?: string,
): Promise<Schemas['OperatorStatus'][]> {
  const params = { query: { limit: 200, cursor } };
  const { items, nextCursor } = await read(api.GET('/operators', { params, signal }));
  return nextCursor ? [...items, ...(await loadOperators(signal, nextCursor))] : items;
}

// Going back can revive another operator's page as it was left, with a key that has signed out since.
addEventListener('pageshow', ({ persisted }) => {
  if (persisted && storedKey.read() !== key) {
    key = null;
    user.value = null;
  }
});
