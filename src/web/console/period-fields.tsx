import { type Query, route } from './route';
import { addDays, momentsOf, nameOffset, today } from './zone';

/** A time that the clocks show twice is by default the first for a start and the second for an end, so that no row is missed. */
const ENDS = {
  from: { label: 'From', byDefault: 'first' },
  to: { label: 'To', byDefault: 'second' },
};

export type End = keyof typeof ENDS;

export const occurrenceOf = (query: Query, end: End) =>
  query[`${end}Occurrence`] ?? ENDS[end].byDefault;

/** Asks which time is meant, if the clocks show the searched time twice. */
function Occurrence({ end }: { end: End }) {
  const { query } = route.value;
  const time = query[`${end}Time`] ?? '';
  const moments = momentsOf(`${query[end] ?? ''}T${time}`);
  if (moments.length < 2) return null;
  return (
    <label class="field occurrence">
      <span>
        {ENDS[end].label} which {time}
      </span>
      <select name={`${end}Occurrence`}>
        {moments.map((moment, index) => {
          const value = index === 0 ? 'first' : 'second';
          return (
            <option key={value} value={value} selected={value === occurrenceOf(query, end)}>
              The {value}, {nameOffset(moment)}
            </option>
          );
        })}
      </select>
    </label>
  );
}

export const Occurrences = ({ after }: { after: string }) =>
  after === 'fromTime' ? <Occurrence end="from" /> : after === 'toTime' && <Occurrence end="to" />;

const firstOfMonth = (day: string) => `${day.slice(0, 8)}01`;

/** Each is worked out when it is used, because a page may stay open past midnight. */
export const PRESETS = {
  Today: (day = today()) => ({ from: day, to: day }),
  Yesterday: (day = addDays(today(), -1)) => ({ from: day, to: day }),
  'Last 7 days': (to = today()) => ({ from: addDays(to, -6), to }),
  'Last 30 days': (to = today()) => ({ from: addDays(to, -29), to }),
  'This month': (to = today()) => ({ from: firstOfMonth(to), to }),
  'Last month': (to = addDays(firstOfMonth(today()), -1)) => ({ from: firstOfMonth(to), to }),
  'All time': () => ({ from: undefined, to: undefined }),
};

const WHOLE_DAYS = {
  fromTime: undefined,
  fromOccurrence: undefined,
  toTime: undefined,
  toOccurrence: undefined,
};

/** A preset puts its days in the address, so that a link means the same days tomorrow. */
export function Presets({ choose }: { choose: (period: Query) => void }) {
  const { query } = route.value;
  return (
    <div class="row presets">
      {Object.entries(PRESETS).map(([name, daysOf]) => {
        const periodNow = (): Query => ({ ...WHOLE_DAYS, ...daysOf() });
        return (
          <button
            key={name}
            type="button"
            class="button small"
            name={name}
            aria-pressed={Object.entries(periodNow()).every(
              ([field, value]) => query[field] === value,
            )}
            onClick={() => choose(periodNow())}
          >
            {name}
          </button>
        );
      })}
    </div>
  );
}
