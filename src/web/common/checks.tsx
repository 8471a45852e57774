import { Icon } from './icon';

export interface CheckLine {
  title: string;
  detail?: string;
  ok: boolean;
}

interface ChecksProps {
  lines: CheckLine[];
  /** For screen readers, which see neither the mark nor its colour. */
  words: { passed: string; failed: string };
}

export const Checks = ({ lines, words }: ChecksProps) => (
  <ul class="checks">
    {lines.map(({ title, detail, ok }) => (
      <li key={title} class={ok ? 'passed' : 'failed'}>
        <Icon name={ok ? 'check' : 'close'} />
        <div>
          <b>{title}</b>
          <span class="unseen">: {ok ? words.passed : words.failed}.</span>
          {detail && <p>{detail}</p>}
        </div>
      </li>
    ))}
  </ul>
);
