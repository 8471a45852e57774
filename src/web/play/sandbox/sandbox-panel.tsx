import { useState } from 'preact/hooks';
import { unwrap } from '../../api/client';
import { useLoaded, useTask } from '../../common/loading';
import { wordFor } from '../../text/describe';
import { api } from '../state/server';
import { words } from '../state/session';
import { TableDialog } from '../table-dialog';

/** People also write `10h` for `TH`, and put commas between cards. */
const cardsIn = (typed: string): string[] =>
  typed
    .toUpperCase()
    .replaceAll('10', 'T')
    .match(/[^\s,]+/g) ?? [];

export function SandboxPanel({ onClose }: { onClose: () => void }) {
  const text = words.value.sandbox;
  const scenarios = useLoaded(() => unwrap(api.GET('/sandbox/scenarios')));
  const [{ scenario, typed }, setChoice] = useState({ scenario: '', typed: '' });
  const stacking = useTask<string>();
  const error = stacking.error ?? scenarios.error;
  const items = scenarios.data?.items ?? [];

  async function stack(): Promise<string> {
    const body = scenario ? { scenario } : { cards: cardsIn(typed) };
    const { cards, actions } = await unwrap(api.POST('/sandbox/next-shoe', { body }));
    if (cards.length === 0) return text.shuffled;
    const names = actions.map((action) => wordFor(words.value.actions, action));
    const nextDeal = text.nextDeal({ choice: scenario || cards.join(' ') });
    return names.length > 0
      ? `${nextDeal} ${text.thenPlay({ actions: names.join(', ') })}`
      : nextDeal;
  }

  const choose = (choice: { scenario: string; typed: string }) => {
    setChoice(choice);
    stacking.reset();
  };

  return (
    <TableDialog title={text.title} onClose={onClose}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          stacking.start(stack);
        }}
      >
        <p>{text.banner}</p>
        <label class="field">
          <span>{text.scenario}</span>
          <select
            value={scenario}
            onChange={({ currentTarget }) => choose({ scenario: currentTarget.value, typed: '' })}
          >
            <option value="">–</option>
            {items.map(({ name, obstacle }) => (
              <option key={name} value={name} disabled={obstacle !== null} lang="en">
                {obstacle ? `${name}: ${obstacle}` : name}
              </option>
            ))}
          </select>
        </label>
        {scenario && (
          <p class="muted" lang="en">
            {items.find(({ name }) => name === scenario)?.description}
          </p>
        )}
        <label class="field">
          <span>{text.cards}</span>
          <input
            type="text"
            value={typed}
            placeholder="AS 6D AH KS"
            autocomplete="off"
            spellcheck={false}
            onInput={({ currentTarget }) => choose({ scenario: '', typed: currentTarget.value })}
          />
        </label>
        <button type="submit" class="button primary">
          {text.stack}
        </button>
        <p class={error ? 'bad' : 'good'} role="status">
          {error instanceof Error ? error.message : stacking.data}
        </p>
      </form>
    </TableDialog>
  );
}
