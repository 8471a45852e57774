import { go, route } from './route';

export interface Filter {
  name: string;
  label: string;
  isDate?: boolean;
  choices?: readonly string[];
  placeholder?: string;
}

export const PERIOD: Filter[] = [
  { name: 'from', label: 'From', isDate: true },
  { name: 'to', label: 'Before', isDate: true },
];

export const REPORT_PERIOD: Filter[] = [
  ...PERIOD,
  { name: 'timeZone', label: 'Time zone', placeholder: 'UTC' },
];

/** The route's values for these filters alone: the API refuses a parameter that it does not know. */
export const queryOf = (filters: Filter[]): Record<string, string | undefined> =>
  Object.fromEntries(filters.map(({ name }) => [name, route.value.query[name]]));

function Input({ name, isDate, choices, placeholder }: Filter) {
  const given = route.value.query[name];
  if (isDate) return <input name={name} type="date" defaultValue={given} />;
  if (!choices)
    return (
      <input
        name={name}
        type="text"
        defaultValue={given}
        placeholder={placeholder}
        spellcheck={false}
      />
    );
  return (
    <select name={name}>
      <option value="">Any</option>
      {choices.map((choice) => (
        <option key={choice} selected={choice === given}>
          {choice}
        </option>
      ))}
    </select>
  );
}

export function Filters({ filters, button }: { filters: Filter[]; button: string }) {
  const apply = (form: HTMLFormElement) => {
    const entries = [...new FormData(form)] as [string, string][];
    go(route.value.page, Object.fromEntries(entries.filter(([, value]) => value !== '')));
  };
  return (
    <form
      class="filters"
      onSubmit={(event) => {
        event.preventDefault();
        apply(event.currentTarget);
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
  );
}
