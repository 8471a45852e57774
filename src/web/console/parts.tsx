import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Reply } from '../api/client';
import { Icon } from '../common/icon';
import type { Loading } from '../common/loading';
import { save } from '../common/save';
import { read } from './access';
import { sentenceFor } from './format';

export const CHECK_WORDS = { passed: 'passed', failed: 'FAILED' };

export const Panel = ({ title, children }: { title: string; children: ComponentChildren }) => (
  <section class="panel stack" aria-label={title}>
    <h3>{title}</h3>
    {children}
  </section>
);

export function Progress({ of: { data, error } }: { of: Loading<unknown> }) {
  if (error)
    return (
      <p class="refusal" role="alert">
        {sentenceFor(error)}
      </p>
    );
  return data === undefined ? <p class="muted">Loading…</p> : null;
}

interface BannerProps {
  tone: 'passed' | 'failed' | 'neutral';
  title: string;
  children?: ComponentChildren;
}

export const Banner = ({ tone, title, children }: BannerProps) => (
  <div class={`banner ${tone}`} role={tone === 'failed' ? 'alert' : 'status'}>
    <Icon name={({ passed: 'shield', failed: 'warning', neutral: 'history' } as const)[tone]} />
    <b>{title}</b> <span>{children}</span>
  </div>
);

interface DownloadProps {
  file: string;
  from: () => Promise<Reply<Blob>>;
  children: string;
}

/** A plain link could not send the key. */
export function Download({ file, from, children }: DownloadProps) {
  const [state, setState] = useState<{ busy?: boolean; error?: unknown }>({});
  const start = () => {
    setState({ busy: true });
    read(from()).then(
      (content) => {
        save(file, content);
        setState({});
      },
      (error: unknown) => setState({ error }),
    );
  };
  return (
    <>
      <button
        type="button"
        class="button"
        disabled={state.busy}
        onClick={({ detail }) => detail < 2 && start()}
      >
        <Icon name="download" />
        {children}
      </button>
      {state.error !== undefined && <Progress of={state} />}
    </>
  );
}
