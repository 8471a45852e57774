import type { ComponentChildren } from 'preact';
import type { Reply } from '../api/client';
import { Icon } from '../common/icon';
import { type Loading, useTask } from '../common/loading';
import { saveFile } from '../common/save';
import { read } from './access';
import { moneyOf } from './amounts';
import { describeError } from './format';
import { linkTo } from './route';

export const CHECK_WORDS = { passed: 'passed', failed: 'FAILED' };

export const Panel = ({ title, children }: { title: string; children: ComponentChildren }) => (
  <section class="panel stack" aria-label={title}>
    <h3>{title}</h3>
    {children}
  </section>
);

export const ErrorMessage = ({ error }: { error: unknown }) =>
  error !== undefined && (
    <p class="refusal" role="alert">
      {describeError(error)}
    </p>
  );

export function Progress({ of: { data, error } }: { of: Loading<unknown> }) {
  if (error) return <ErrorMessage error={error} />;
  return data === undefined ? <p class="muted">Loading…</p> : null;
}

const ICONS = {
  passed: 'shield',
  failed: 'warning',
  warning: 'warning',
  neutral: 'history',
} as const;

export interface BannerProps {
  tone: keyof typeof ICONS;
  title: string;
  children?: ComponentChildren;
}

export const Banner = ({ tone, title, children }: BannerProps) => (
  <div class={`banner ${tone}`} role={tone === 'failed' ? 'alert' : 'status'}>
    <Icon name={ICONS[tone]} />
    <b>{title}</b> <span>{children}</span>
  </div>
);

export const RoundLink = ({ id }: { id: string }) => (
  <a href={linkTo('rounds', { roundId: id })}>
    <code>{id}</code>
  </a>
);

export const PlayerLink = ({ id }: { id: string }) => (
  <a href={linkTo('players', { playerId: id })}>{id}</a>
);

export const SessionLink = ({ id }: { id: string }) => (
  <a href={linkTo('rounds', { sessionId: id })}>
    <code>{id}</code>
  </a>
);

export const Tag = ({ of, children }: { of: string; children?: string }) => (
  <span class="tag" data-status={of}>
    {children ?? of.replaceAll('_', ' ')}
  </span>
);

/** An amount, and the part of it that is bonus money. */
export function WithBonus({
  currency,
  amount,
  bonus,
}: {
  currency: string;
  amount: number;
  bonus?: number | null;
}) {
  const money = moneyOf(currency);
  return (
    <>
      {money.full(amount)}
      {!!bonus && <div class="muted">Incl. bonus {money.full(bonus)}</div>}
    </>
  );
}

interface DownloadProps {
  file: string;
  from: () => Promise<Reply<Blob>>;
  children: string;
}

/** This is a button, because a plain link could not send the key. */
export function Download({ file, from, children }: DownloadProps) {
  const { isBusy, error, start } = useTask();
  const download = async () => {
    const request = from();
    const content = await read(request);
    const { response } = await request;
    // The server's file name for a report includes the period.
    const [, named] =
      /filename="(.+?)"/.exec(response.headers.get('Content-Disposition') ?? '') ?? [];
    saveFile(file.endsWith('.csv') ? (named ?? file) : file, content);
  };

  return (
    <>
      <button
        type="button"
        class="button"
        disabled={isBusy}
        onClick={({ detail }) => detail < 2 && start(download)}
      >
        <Icon name="download" />
        {children}
      </button>
      <ErrorMessage error={error} />
    </>
  );
}

/** Names the currencies that a report has left out. */
export function TooLarge({ currencies = [] }: { currencies?: string[] }) {
  if (currencies.length === 0) return null;
  return (
    <Banner tone="warning" title={`Left out: ${[...new Set(currencies)].join(', ')}`}>
      The sums are too large to show exactly. The CSV files under Reports have every digit.
    </Banner>
  );
}
