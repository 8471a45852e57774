import { signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { codeOf, randomHex, VentunoError } from '#client';
import type { Reply } from '../api/client';
import { Dialog } from '../common/dialog';
import { useTask } from '../common/loading';
import { hasScope, read, user } from './access';
import { Banner, ErrorMessage } from './parts';
import { reload, visits } from './route';

/** The result of the last action. Only the page with this visit number shows it. */
export const lastResult = signal<{ sentence: string; tone?: 'warning'; visit: number } | null>(
  null,
);

/** One press of Confirm. After a lost reply, the next press has the same values, so that it makes the same request. */
export interface Confirmation {
  /** Use this in place of the clock. */
  at: number;
  idempotencyKey: string;
}

export interface ActionProps<Data> {
  scope: string;
  label: string;
  /** What will happen, to whom. */
  children: ComponentChildren;
  send: (reason: string, form: FormData, confirmation: Confirmation) => Promise<Reply<Data>>;
  /** The sentence that is shown after a success. */
  done: (result: Data) => string | { warning: string };
  /** The page has unsaved work, which must survive a failure. */
  keepsPage?: boolean;
}

const mayHaveSucceeded = (error: unknown) =>
  error instanceof VentunoError && error.mayHaveSucceeded;

/** A button that asks for a reason and a confirmation. A key without the scope sees no button. */
export function Action<Data>({ scope, label, children, send, done, keepsPage }: ActionProps<Data>) {
  const [isOpen, setOpen] = useState(false);
  const [unanswered, setUnanswered] = useState<{ form: FormData; confirmation: Confirmation }>();
  const { isBusy, error, start, reset } = useTask();
  if (!hasScope(scope)) return null;

  const confirm = async (fields: HTMLFormElement) => {
    const { form, confirmation } = unanswered ?? {
      form: new FormData(fields),
      confirmation: { at: Date.now(), idempotencyKey: randomHex() },
    };
    const reply = await read(send(form.get('reason') as string, form, confirmation)).catch(
      (failure: unknown) => {
        if (mayHaveSucceeded(failure)) setUnanswered({ form, confirmation });
        throw failure;
      },
    );
    const result = done(reply);
    reload();
    const shown =
      typeof result === 'string'
        ? { sentence: result }
        : { sentence: result.warning, tone: 'warning' as const };
    lastResult.value = { ...shown, visit: visits.value };
  };
  const close = () => {
    const isPageOutdated = unanswered !== undefined || codeOf(error) === 'precondition_failed';
    setOpen(false);
    setUnanswered(undefined);
    reset();
    if (isPageOutdated && !keepsPage) reload();
  };
  return (
    <>
      <button type="button" class="button small" onClick={() => setOpen(true)}>
        {label}
      </button>
      {(isOpen || error !== undefined || unanswered) && (
        <Dialog title={label} closeLabel="Cancel" onClose={close}>
          <form
            class="stack"
            onSubmit={(event) => {
              event.preventDefault();
              start(() => confirm(event.currentTarget));
            }}
          >
            <p>
              Operator: <b>{user.value?.operatorId}</b>
            </p>
            <fieldset class="stack" disabled={unanswered !== undefined}>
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
            </fieldset>
            <ErrorMessage error={error} />
            {unanswered && (
              <Banner tone="warning" title="The first request may have taken effect">
                {error === undefined || mayHaveSucceeded(error)
                  ? 'It is safe to confirm again, because that sends the same request.'
                  : 'Close this dialog, and look at the page.'}
              </Banner>
            )}
            <button class="button primary" disabled={isBusy}>
              Confirm
            </button>
          </form>
        </Dialog>
      )}
    </>
  );
}
