import type { ComponentChildren, RefObject } from 'preact';
import { useRef } from 'preact/hooks';
import type { Reply } from '../api/client';
import { useLoaded } from '../common/loading';
import { read } from './access';
import { Action, type ActionProps } from './action';
import { Progress } from './parts';

/** Something as it was read, and the header that makes the server refuse a change if that is out of date. */
export interface Version<Subject> {
  subject: Subject;
  header: { 'If-Match'?: string };
}

/** For a change that must work whatever else has changed, such as closing. A repeat is then not recorded twice. */
export const ANY_VERSION = { 'If-Match': '*' };

export async function readVersion<Subject>(
  request: Promise<Reply<Subject>>,
): Promise<Version<Subject>> {
  const subject = await read(request);
  const { response } = await request;
  return { subject, header: { 'If-Match': response.headers.get('ETag') ?? undefined } };
}

interface FieldsProps<Subject> {
  load: () => Promise<Reply<Subject>>;
  children: (subject: Subject) => ComponentChildren;
}

function Fields<Subject>({
  load,
  shown,
  children,
}: FieldsProps<Subject> & { shown: RefObject<Version<Subject> | null> }) {
  const loading = useLoaded(() => readVersion(load()));
  shown.current = loading.data ?? null;
  return loading.data ? <>{children(loading.data.subject)}</> : <Progress of={loading} />;
}

interface EditProps<Subject>
  extends FieldsProps<Subject>, Pick<ActionProps<Subject>, 'scope' | 'label' | 'done'> {
  send: (reason: string, form: FormData, shown: Version<Subject>) => Promise<Reply<Subject>>;
}

/** An action that reads its subject when the dialog opens, so that it cannot overwrite a change that it has not shown. */
export function Edit<Subject>({ load, send, children, ...action }: EditProps<Subject>) {
  const shown = useRef<Version<Subject>>(null);
  const sendShown = (reason: string, form: FormData) => {
    if (!shown.current) throw new Error('The present values have not loaded.');
    return send(reason, form, shown.current);
  };
  return (
    <Action {...action} send={sendShown}>
      <Fields load={load} shown={shown}>
        {children}
      </Fields>
    </Action>
  );
}
