import type { Type } from '@nestjs/common';
import {
  arrayMaxSize,
  arrayMinSize,
  isArray,
  isBoolean,
  isIn,
  isInt,
  isNumber,
  isObject,
  isString,
  isUUID,
  matches,
  max,
  min,
} from 'class-validator';
import {
  BASE_URL_FORM,
  FIRST_TIME,
  invalidField,
  latestOf,
  MAX_AMOUNT,
  parseBaseUrl,
  parseTime,
  readTimeZone,
} from '../common';

/** A field's name, and the fields that came with it. */
export interface Among {
  field: string;
  fields: Record<string, unknown>;
}

/** One kind of value: how the OpenAPI document describes it, and how a request's value is checked. */
export interface Kind {
  schema: Record<string, unknown>;
  /** Completes "must be …". */
  expected: string;
  holds: (value: unknown) => boolean;
  /** Known values of a list that will grow, told in the description and not as an enum. */
  known?: readonly string[];
  /** The class of an object, or of a list's items. */
  shape?: Type<object>;
  /** Gives a valid value its one spelling. */
  normalize?(value: never, among?: Among): unknown;
}

const textKind = (
  holds: Kind['holds'],
  expected: string,
  schema: Record<string, unknown>,
): Kind => ({
  schema: { type: 'string', ...schema },
  expected,
  holds,
});

const textThat = (
  holds: (text: string) => boolean,
  expected: string,
  schema: Record<string, unknown>,
): Kind => textKind((value) => isString(value) && holds(value), expected, schema);

export const text = (example: string): Kind => textKind(isString, 'text', { example });

export const matching = (pattern: RegExp, expected: string, example: string): Kind =>
  textThat((value) => matches(value, pattern), expected, { pattern: pattern.source, example });

/** A person's own words. Lone surrogates are refused since UTF-8 cannot store them. */
function words(maxLength: number, refused: RegExp, expected: string, example: string): Kind {
  const holds = (value: string) =>
    value !== '' &&
    value.length <= 2 * maxLength &&
    Array.from(value).length <= maxLength &&
    value.isWellFormed() &&
    !refused.test(value);
  return textThat(holds, `1 to ${maxLength} characters, ${expected}`, {
    minLength: 1,
    maxLength,
    example,
  });
}

export const line = (maxLength: number, example: string): Kind =>
  words(maxLength, /\p{Cc}/u, 'with no control characters', example);

/** To be put on a screen. */
export const label = (maxLength: number, example: string): Kind =>
  words(maxLength, /^[\s\p{Cf}]*$|\p{Cc}/u, 'not all blank, with no control characters', example);

export const reason = words(
  1000,
  /^\s*$|[^\P{Cc}\t\r\n]/u,
  'not all blank, with no control characters but tabs and line breaks',
  'Requested by support, case 4711',
);

/** It is kept as it was typed, so it must need no mending: a browser would drop blanks and controls. */
export const webAddress = (example: string): Kind =>
  textThat(
    (value) =>
      value.length <= 2048 &&
      /^https?:\/\/[^\s\p{C}/\\][^\s\p{C}\\]*$/iu.test(value) &&
      URL.canParse(value),
    'an http or https URL of up to 2048 characters, with no blanks',
    { maxLength: 2048, example },
  );

/** An address that a server will call, with a path added. */
export const baseAddress = (example: string): Kind => ({
  ...textThat(
    (value) => webAddress(example).holds(value) && parseBaseUrl(value) !== null,
    `${BASE_URL_FORM}, of up to 2048 characters`,
    { maxLength: 2048, example },
  ),
  normalize: parseBaseUrl,
});

/** An address that a server will call as it is. */
export const endpointAddress = (example: string): Kind =>
  textThat(
    (value) =>
      webAddress(example).holds(value) &&
      !value.includes('#') &&
      parseBaseUrl(value.replace(/\?.*/s, '')) !== null,
    'an http or https URL of up to 2048 characters, with no blanks, credentials or fragment',
    { maxLength: 2048, example },
  );

export const integer = (minimum: number, maximum: number, example = minimum): Kind => ({
  schema: {
    type: 'integer',
    format: maximum < 2 ** 31 ? 'int32' : 'int64',
    minimum,
    maximum,
    example,
  },
  expected: `a whole number from ${minimum} to ${maximum}`,
  holds: (value) => isInt(value) && min(value, minimum) && max(value, maximum),
});

const unbounded = (schema: Record<string, unknown>): Kind => ({
  schema,
  expected: 'a number',
  holds: (value) => isNumber(value),
});

export const small = (example: number) => unbounded({ type: 'integer', format: 'int32', example });
export const large = (example: number) => unbounded({ type: 'integer', format: 'int64', example });
export const decimal = (minimum: number, maximum: number, example: number): Kind => ({
  schema: { type: 'number', format: 'double', minimum, maximum, example },
  expected: `a number from ${minimum} to ${maximum}`,
  holds: (value) => min(value, minimum) && max(value, maximum),
});

export const real = (example: number) => unbounded({ type: 'number', format: 'double', example });

export const amount = integer(1, MAX_AMOUNT, 500);
export const money = large(500);

export const flag: Kind = {
  schema: { type: 'boolean' },
  expected: 'true or false',
  holds: isBoolean,
};

export const choice = (enumName: string, values: readonly string[]): Kind =>
  textKind((value) => isIn(value, values), `one of ${values.join(', ')}`, {
    enum: values,
    enumName,
  });

export const oneOfGrowing = (known: readonly string[]): Kind => ({
  ...textKind((value) => isIn(value, known), `one of ${known.join(', ')}`, {
    example: known[0],
  }),
  known,
});

export const uuid: Kind = {
  ...textKind((value) => isUUID(value, 'loose'), 'a UUID', {
    format: 'uuid',
    example: '019b5473-6a10-7c3e-9d52-3f1a8be07c44',
  }),
  normalize: (value: string) => value.toLowerCase(),
};

/** It is kept as it was typed, for a service that knows the time zone of a plain date. */
export const dateOrTime = textThat(
  (value) => parseTime(value) !== null,
  'a date, or a time with its offset such as 2027-01-15 20:30Z',
  { format: 'date-time', example: '2027-01-15T20:30:00.000Z' },
);

export const time: Kind = { ...dateOrTime, normalize: (text: string) => parseTime(text) };

/** Of a period, and read in the `timeZone` beside it. It has no `format`, or SDKs would refuse a plain date. */
export const bound: Kind = {
  ...textThat(
    (value) => parseTime(value, 'UTC') !== null,
    'a date or a time, such as 2027-01-15 or 2027-01-15 20:30Z',
    { example: '2027-01-15' },
  ),
  normalize(text: string, { field, fields }: Among) {
    const zone = typeof fields.timeZone === 'string' && readTimeZone(fields.timeZone);
    const time = parseTime(text, zone || undefined);
    if (time) return latestOf(FIRST_TIME, time);
    throw invalidField(field, 'must name one moment: add an offset such as Z');
  },
};

export const timeZone: Kind = {
  ...textThat(
    (value) => readTimeZone(value) !== null,
    'UTC or an IANA time zone such as Europe/Rome',
    { example: 'Europe/Rome' },
  ),
  normalize: readTimeZone,
};

/** Whether the operator has such a currency is for `CurrenciesService` to say. */
export const currency: Kind = {
  ...textThat(
    (value) => /^[a-z0-9]{3,10}$/i.test(value),
    'an ISO 4217 code, FUN for play money, or one of the operator’s own',
    { minLength: 3, maxLength: 10, example: 'EUR' },
  ),
  normalize: (value: string) => value.toUpperCase(),
};

export const slug = (example: string): Kind =>
  matching(/^[a-z0-9-]{1,64}$/, '1 to 64 of a-z, 0-9 and -', example);

export const playerId = line(128, 'p-17');
export const reference = line(1024, 'c2Vzc2lvbi00NzEx');
export const keyName = label(100, 'Cashier, production');
export const tableId = slug('roma-1');
export const gameId = slug('six-deck');

export const object = (shape: Type<object>): Kind => ({
  schema: { type: () => shape },
  expected: 'an object',
  holds: isObject,
  shape,
});

export const anyObject: Kind = {
  schema: { type: 'object', additionalProperties: true },
  expected: 'an object',
  holds: isObject,
};

export function list(item: Kind, size?: { minItems: number; maxItems: number }): Kind {
  const { minItems = 0, maxItems = Infinity } = size ?? {};
  const items = item.shape
    ? { ...item.schema, isArray: true }
    : { type: 'array', items: item.schema };
  return {
    schema: { ...items, ...size },
    expected: `a list of ${size ? `${minItems} to ${maxItems} ` : ''}items, each ${item.expected}`,
    holds: (value) =>
      isArray(value) &&
      arrayMinSize(value, minItems) &&
      arrayMaxSize(value, maxItems) &&
      value.every((each) => item.holds(each)),
    known: item.known,
    shape: item.shape,
  };
}
