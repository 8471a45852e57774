import { signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Reply } from '../api/client';
import { Dialog } from '../common/dialog';
import { useTask } from '../common/loading';
import { hasScope, read, user } from './access';
import { ErrorMessage } from './parts';
import { reload, visits } from './route';

/** The result of the last action. Only the page with this visit number shows it. */
export const lastResult = signal<{ sentence: string; tone?: 'warning'; visit: number } | null>(
  null,
);

interface ActionProps<Data> {
  scope: string;
  label: string;
  /** What will happen, to whom. */
  children: ComponentChildren;
  send: (reason: string, form: FormData) => Promise<Reply<Data>>;
  /** The sentence that is shown after a success. */
  done: (result: Data) => string | { warning: string };
}

/** A button that asks for a reason and a confirmation. A key without the scope sees no button. */
export function Action<Data>({ scope, label, children, send, done }: ActionProps<Data>) {
  const [isOpen, setOpen] = useState(false);
  const { isBusy, error, start, reset } = useTask();
  if (!hasScope(scope)) return null;
  const confirm = async (form: FormData) => {
    const result = done(await read(send(form.get('reason') as string, form)));
    reload();
    const shown =
      typeof result === 'string'
        ? { sentence: result }
        : { sentence: result.warning, tone: 'warning' as const };
    lastResult.value = { ...shown, visit: visits.value };
  };
  const close = () => {
    setOpen(false);
    reset();
  };
  return (
    <>
      <button type="button" class="button small" onClick={() => setOpen(true)}>
        {label}
      </button>
      {(isOpen || error !== undefined) && (
        <Dialog title={label} closeLabel="Cancel" onClose={close}>
          <form
            class="stack"
            onSubmit={(event) => {
              event.preventDefault();
              start(() => confirm(new FormData(event.currentTarget)));
            }}
          >
            <p>
              Operator: <b>{user.value?.operatorId}</b>
            </p>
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
            <ErrorMessage error={error} />
            <button class="button primary" disabled={isBusy}>
              Confirm
            </button>
          </form>
        </Dialog>
      )}
    </>
  );
}
