import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { humanize } from './format';
import { navigate, type Query, route } from './route';
import { dayAfter, zone } from './zone';

export interface Filter {
  name: string;
  label: string;
  type?: 'date' | 'time';
  choices?: readonly string[];
  /** The choices are the API's enum values, which are shown as ordinary words. */
  isWorded?: boolean;
}

export const PERIOD: Filter[] = [
  { name: 'from', label: 'From day', type: 'date' },
  { name: 'fromTime', label: 'From time', type: 'time' },
  { name: 'to', label: 'To day', type: 'date' },
  { name: 'toTime', label: 'To time', type: 'time' },
];

/** Converts the form's period for the API. A last day without a time is included in full. */
export function periodOf({ from, fromTime, to, toTime }: Query) {
  if ((!!fromTime && !from) || (!!toTime && !to)) throw new Error('A time needs its day.');
  if (from && to && `${from} ${fromTime ?? ''}` > `${to} ${toTime ?? '24:00'}`)
    throw new Error('The period must not end before it begins.');
  return {
    from: from && fromTime ? `${from} ${fromTime}` : from,
    to: to && (toTime ? `${to} ${toTime}` : dayAfter(to)),
    timeZone: zone.value,
  };
}

/** Trims what was typed, because pasted ids often have spaces. A link's values stay exact. */
function valuesOf(form: HTMLFormElement): Query {
  const entries = ([...new FormData(form)] as [string, string][]).map(([name, value]) => [
    name,
    value === route.value.query[name] ? value : value.trim(),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== '')) as Query;
}

function Input({ name, type, choices, isWorded }: Filter) {
  const given = route.value.query[name];
  if (type) return <input name={name} type={type} defaultValue={given} />;
  if (!choices) return <input name={name} type="text" defaultValue={given} spellcheck={false} />;
  return (
    <select name={name}>
      <option value="">Any</option>
      {[...new Set([...choices, ...(given ? [given] : [])])].map((choice) => (
        <option key={choice} value={choice} selected={choice === given}>
          {isWorded ? humanize(choice) : choice}
        </option>
      ))}
    </select>
  );
}

/** A search redraws the form, so this remembers which field had the focus. */
let focused: string | null = null;

interface FiltersProps {
  filters: Filter[];
  button: string;
  /** Extra buttons. `typed` gives the form's current values, even if they were not submitted. */
  children?: (typed: () => Query) => ComponentChildren;
}

export function Filters({ filters, button, children }: FiltersProps) {
  const form = useRef<HTMLFormElement>(null);
  const typed = () => valuesOf(form.current as HTMLFormElement);
  useLayoutEffect(() => {
    const field =
      focused === null
        ? null
        : (form.current?.elements.namedItem(focused) ?? form.current?.querySelector('button'));
    (field as HTMLElement | null)?.focus({ preventScroll: true });
    focused = null;
  }, []);
  return (
    <>
      <form
        ref={form}
        class="filters"
        autocomplete="off"
        onSubmit={(event) => {
          event.preventDefault();
          focused = document.activeElement?.getAttribute('name') ?? '';
          navigate(route.value.page, typed());
        }}
      >
        {filters.map((filter) => (
          <label key={filter.name} class="field">
            <span>{filter.label}</span>
            <Input {...filter} />
          </label>
        ))}
        <button class="button primary">{button}</button>
      </form>
      {children && <div class="row">{children(typed)}</div>}
    </>
  );
}
