import type { EventField, RecordedEvent } from '../../evidence';

type Field = Exclude<EventField, 'type'>;

/**
 * Events are stored a line each: the type, then each field behind its prefix. `seq` is the line's
 * number and `at` that of the line before, unless they are given.
 *
 *     card_dealt #0 AS seat1 hand0 @2027-01-15T20:30:00.000Z
 *
 * A field that is missing here does not compile. The view `round_events` reads the same prefixes.
 */
const PREFIXES: Record<Field, [prefix: string, kind: 'number' | 'text' | 'list']> = {
  seq: ['seq', 'number'],
  position: ['#', 'number'],
  card: ['', 'text'],
  cards: ['top:', 'list'],
  step: ['step', 'number'],
  seat: ['seat', 'number'],
  hand: ['hand', 'number'],
  action: ['do:', 'text'],
  kind: ['on:', 'text'],
  outcome: ['is:', 'text'],
  amount: ['$', 'number'],
  by: ['by:', 'text'],
  grantId: ['free:', 'text'],
  sessionId: ['in:', 'text'],
  at: ['@', 'text'],
};

const FIELDS = Object.entries(PREFIXES).map(([name, [prefix, kind]]) => ({
  name: name as Field,
  prefix,
  kind,
}));
const LONGEST_FIRST = FIELDS.toSorted((a, b) => b.prefix.length - a.prefix.length);

/** The lines of the events from `first` on. */
export function linesOf(events: readonly RecordedEvent[], first = 0): string {
  let text = '';
  for (let index = first; index < events.length; index++) {
    const event = events[index] as RecordedEvent & Partial<Record<Field, string | number>>;
    text += event.type;
    for (const { name, prefix } of FIELDS) {
      const value = event[name];
      const isImplied =
        name === 'seq' ? value === index : name === 'at' && value === events[index - 1]?.at;
      if (value !== undefined && !isImplied) text += ` ${prefix}${value}`;
    }
    text += '\n';
  }
  return text;
}

/** It reads any text, so that an edited line shows as an edited event and not as an error. */
export function eventsIn(text: string): RecordedEvent[] {
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  let at: unknown;
  return lines.map((line, seq) => {
    const [type, ...words] = line.split(' ');
    const event: Record<string, unknown> = { seq, type, at };
    for (const word of words) {
      const { name, prefix, kind } = fieldOf(word);
      const value = word.slice(prefix.length);
      if (kind === 'list') event[name] = value.split(',');
      else event[name] = kind === 'number' && /^-?\d{1,18}$/.test(value) ? Number(value) : value;
    }
    at = event.at;
    return event as RecordedEvent;
  });
}

/** Every word begins with the card's empty prefix, so one is always found. */
const fieldOf = (word: string) =>
  LONGEST_FIRST.find(({ prefix }) => word.startsWith(prefix)) as (typeof FIELDS)[number];

/** The word by which SQL finds the decisions of a session. */
export const decidedIn = (sessionId: string): string => ` ${PREFIXES.sessionId[0]}${sessionId}`;
