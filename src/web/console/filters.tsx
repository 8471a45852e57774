import { type ComponentChildren, Fragment } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { humanize } from './format';
import { type End, occurrenceOf, Occurrences, Presets } from './period-fields';
import { addDays, parseLocalTime, zone } from './zone';
import { navigate, type Query, route } from './route';

export interface Filter {
  name: string;
  label: string;
  type?: 'date' | 'time' | 'checkbox';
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

function momentOf(query: Query, end: End): string | undefined {
  const [day, time] = [query[end], query[`${end}Time`]];
  if (!time) return undefined;
  if (!day) throw new Error('A time needs its day.');
  return parseLocalTime(`${day}T${time}`, occurrenceOf(query, end) === 'first' ? 0 : -1);
}

/** Converts the form's period for the API. A last day without a time is included in full. */
export function periodOf(query: Query) {
  const { from, to } = query;
  const [start, end] = [momentOf(query, 'from'), momentOf(query, 'to')];
  if (start && end ? start > end : from && to && from > to)
    throw new Error('The period must not end before it begins.');
  return { from: start ?? from, to: end ?? (to && addDays(to, 1)), timeZone: zone.value };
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
  if (type === 'checkbox')
    return <input name={name} type={type} value="true" defaultChecked={given === 'true'} />;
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
  /** What the address keeps, though the form has no field for it. */
  kept?: Query;
  /** Extra buttons. `typed` gives the form's current values, even if they were not submitted. */
  children?: (typed: () => Query) => ComponentChildren;
}

export function Filters({ filters, button, kept, children }: FiltersProps) {
  const form = useRef<HTMLFormElement>(null);
  const typed = () => valuesOf(form.current as HTMLFormElement);
  const search = (changed: Query = {}) => {
    focused = document.activeElement?.getAttribute('name') ?? '';
    navigate(route.value.page, { ...kept, ...typed(), ...changed });
  };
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
          search();
        }}
      >
        {filters.map((filter) => (
          <Fragment key={filter.name}>
            <label class="field">
              <span>{filter.label}</span>
              <Input {...filter} />
            </label>
            <Occurrences after={filter.name} />
          </Fragment>
        ))}
        <button class="button primary">{button}</button>
        {filters.some(({ name }) => name === 'from') && <Presets choose={search} />}
      </form>
      {children && <div class="row">{children(typed)}</div>}
    </>
  );
}
