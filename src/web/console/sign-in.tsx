import { useEffect, useState } from 'preact/hooks';
import { codeOf } from '#client';
import { useTask } from '../common/loading';
import { OperatorOutOfReach, signIn, storedKey, wasKeyRejected } from './access';
import { describeError } from './format';
import { addressOf, clearAddress } from './route';

const REFUSALS = new Map([
  ['unauthenticated', 'This key is unknown or has been revoked.'],
  [
    'forbidden',
    'The console needs a key with the scope read. This one lacks it, or is a player’s token.',
  ],
]);

export function SignIn() {
  const [key, setKey] = useState('');
  const { isBusy, error, start } = useTask();
  const failure = error !== undefined && (REFUSALS.get(codeOf(error)) ?? describeError(error));
  const refusal = wasKeyRejected.value
    ? 'You were signed out: the key that you were using has been revoked, or has expired.'
    : failure;

  useEffect(() => {
    const kept = storedKey.read();
    if (kept) start(() => signIn(kept));
  }, []);
  useEffect(() => {
    // Only an entry of the tab's history has a state. That address was another user's, and is no link to keep.
    if (error instanceof OperatorOutOfReach && history.state) clearAddress();
  }, [error]);
  return (
    <main class="sign-in">
      <form
        class="panel stack"
        onSubmit={(event) => {
          event.preventDefault();
          start(() => signIn(key.trim()));
        }}
      >
        <span class="brand">Ventuno</span>
        <h1>Console</h1>
        <label class="field">
          <span>Auditor, operator or partner key</span>
          <input
            type="password"
            required
            autofocus
            autocomplete="off"
            value={key}
            onInput={({ currentTarget }) => setKey(currentTarget.value)}
          />
        </label>
        {refusal && (
          <p class="refusal" role="alert">
            {refusal}
          </p>
        )}
        {error instanceof OperatorOutOfReach && (
          <a href={addressOf(null)}>Open the console without this link</a>
        )}
        <button class="button primary" disabled={isBusy}>
          {isBusy ? 'Signing in…' : 'Sign in'}
        </button>
        <p class="muted">
          It offers what the key’s scopes allow. The key is kept until this tab closes.
        </p>
      </form>
    </main>
  );
}
