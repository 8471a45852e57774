import type { ComponentChildren } from 'preact';

export type Fact = [name: string, value: ComponentChildren];

export const Facts = ({ of, class: className = 'facts' }: { of: Fact[]; class?: string }) => (
  <dl class={className}>
    {of.map(([name, value]) => (
      <div key={name}>
        <dt>{name}</dt>
        <dd>{value}</dd>
      </div>
    ))}
  </dl>
);
