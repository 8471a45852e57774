import {
  ArrayMaxSize,
  arrayMaxSize,
  ArrayMinSize,
  arrayMinSize,
  IsArray,
  isArray,
  IsBoolean,
  isBoolean,
  IsIn,
  isIn,
  IsInt,
  isInt,
  IsNumber,
  isNumber,
  IsObject,
  isObject,
  IsString,
  isString,
  IsUUID,
  isUUID,
  Matches,
  matches,
  Max,
  max,
  Min,
  min,
  ValidateBy,
  type ValidationOptions,
} from 'class-validator';

type Decorators = (options: ValidationOptions) => PropertyDecorator[];

/**
 * A test of a value, and class-validator's decorators that make the same test of a field. They hang
 * on the function, so a kind that is spread with another `holds` leaves them behind.
 */
export interface Constraint {
  (value: unknown): boolean;
  decorators?: Decorators;
}

const constraint = (holds: (value: unknown) => boolean, decorators: Decorators): Constraint =>
  Object.assign(holds, { decorators });

/** A test that class-validator has no constraint for becomes a custom one. */
export const decoratorsOf = (holds: Constraint, options: ValidationOptions): PropertyDecorator[] =>
  holds.decorators?.(options) ?? [
    ValidateBy({ name: 'holds', validator: { validate: (value) => holds(value) } }, options),
  ];

export const aString = constraint(
  (value) => isString(value),
  (options) => [IsString(options)],
);

export const aBoolean = constraint(
  (value) => isBoolean(value),
  (options) => [IsBoolean(options)],
);

export const aNumber = constraint(
  (value) => isNumber(value),
  (options) => [IsNumber({}, options)],
);

export const anObject = constraint(
  (value) => isObject(value),
  (options) => [IsObject(options)],
);

export const aUuid = constraint(
  (value) => isUUID(value, 'loose'),
  (options) => [IsUUID('loose', options)],
);

export const aMatchOf = (pattern: RegExp): Constraint =>
  constraint(
    (value) => isString(value) && matches(value, pattern),
    (options) => [Matches(pattern, options)],
  );

export const oneOf = (values: readonly string[]): Constraint =>
  constraint(
    (value) => isIn(value, values),
    (options) => [IsIn(values, options)],
  );

export const anInteger = (least: number, most: number): Constraint =>
  constraint(
    (value) => isInt(value) && min(value, least) && max(value, most),
    (options) => [IsInt(options), Min(least, options), Max(most, options)],
  );

export function aListOf(item: Constraint, least: number, most: number): Constraint {
  const holds = (value: unknown) =>
    isArray(value) &&
    arrayMinSize(value, least) &&
    arrayMaxSize(value, most) &&
    value.every((element) => item(element));
  return constraint(holds, (options) =>
    // `each` reaches only one level down.
    options.each
      ? decoratorsOf((value) => holds(value), options)
      : [
          IsArray(options),
          ArrayMinSize(least, options),
          ArrayMaxSize(most, options),
          ...decoratorsOf(item, { ...options, each: true }),
        ],
  );
}
