import { signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { Dialog } from '../common/dialog';
import { may } from './access';
import { Progress } from './parts';
import { reload, visits } from './route';

/** How the last action went. It is for the page that is drawn straight after it. */
export const outcome = signal<{ sentence: string; visit: number } | null>(null);

interface ActionProps {
  scope: string;
  label: string;
  /** What will happen, to whom. */
  children: ComponentChildren;
  /** Gives a sentence on how it went. */
  run: (reason: string, form: FormData) => Promise<string>;
}

/** A button for a key with the scope, which asks for a reason and a confirmation. */
export function Action({ scope, label, children, run }: ActionProps) {
  const [state, setState] = useState<{ isOpen?: boolean; isBusy?: boolean; error?: unknown }>({});
  if (!may(scope)) return null;
  const confirm = (form: FormData) => {
    setState({ isOpen: true, isBusy: true });
    run(form.get('reason') as string, form).then(
      (sentence) => {
        reload();
        outcome.value = { sentence, visit: visits.value };
      },
      (error: unknown) => setState({ isOpen: true, error }),
    );
  };
  return (
    <>
      <button type="button" class="button small" onClick={() => setState({ isOpen: true })}>
        {label}
      </button>
      {state.isOpen && (
        <Dialog title={label} closeLabel="Cancel" onClose={() => setState({})}>
          <form
            class="stack"
            onSubmit={(event) => {
              event.preventDefault();
              confirm(new FormData(event.currentTarget));
            }}
          >
            {children}
            <label class="field">
              <span>Reason, which the auditor will see</span>
              <input
                name="reason"
                type="text"
                required
                autofocus
                autocomplete="off"
                maxLength={1000}
              />
            </label>
            {state.error !== undefined && <Progress of={state} />}
            <button class="button primary" disabled={state.isBusy}>
              Confirm
            </button>
          </form>
        </Dialog>
      )}
    </>
  );
}
