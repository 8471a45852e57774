import { useEffect, useState } from 'preact/hooks';
import { codeOf } from '../api/client';
import { keptKey, signIn } from './access';
import { sentenceFor } from './format';

const REFUSALS = new Map([
  ['unauthenticated', 'This key is unknown or has been revoked.'],
  ['forbidden', 'This is a player’s token. The console needs an auditor or operator key.'],
]);

export function SignIn() {
  const [key, setKey] = useState('');
  const [refusal, setRefusal] = useState('');
  const enter = (given: string) =>
    void signIn(given).catch((error: unknown) =>
      setRefusal(REFUSALS.get(codeOf(error)) ?? sentenceFor(error)),
    );
  useEffect(() => {
    const kept = keptKey.read();
    if (kept) enter(kept);
  }, []);
  return (
    <main class="sign-in">
      <form
        class="panel stack"
        onSubmit={(event) => {
          event.preventDefault();
          enter(key.trim());
        }}
      >
        <span class="brand">Ventuno</span>
        <h1>Auditor’s console</h1>
        <label class="field">
          <span>Auditor or operator key</span>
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
        <button class="button primary">Sign in</button>
        <p class="muted">The console only reads. The key is kept until this tab closes.</p>
      </form>
    </main>
  );
}
