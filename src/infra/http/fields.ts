import { ApiProperty } from '@nestjs/swagger';
import { IsOptional, ValidateBy, type ValidationArguments } from 'class-validator';
import { flag, type Kind } from '../validation';

interface Presence {
  /** The field may be left out. */
  optional?: boolean;
  /** The field is always there, but may be null. */
  nullable?: boolean;
}

export const optional: Presence = { optional: true };
export const orNull: Presence = { nullable: true };

const INPUTS = Symbol('inputs');
const OUTPUTS = Symbol('outputs');

const kindsOf = (key: symbol, prototype: object): ReadonlyMap<string, Kind> =>
  (Reflect.getMetadata(key, prototype) as Map<string, Kind> | undefined) ?? new Map();

function addKind(key: symbol, prototype: object, property: string | symbol, kind: Kind): void {
  const kinds = new Map([...kindsOf(key, prototype), [String(property), kind]]);
  Reflect.defineMetadata(key, kinds, prototype);
}

/** A field of a response. */
export function Out(kind: Kind, description: string, presence: Presence = {}): PropertyDecorator {
  const known = kind.known?.map((value) => `\`${value}\``).join(', ');
  const describe = ApiProperty({
    ...kind.schema,
    description: known ? `${description} Known values: ${known}.` : description,
    required: !presence.optional,
    ...(presence.nullable && { nullable: true }),
  });
  return (prototype, property) => {
    describe(prototype, property);
    addKind(OUTPUTS, prototype, property, kind);
  };
}

/**
 * A field of a request: described and checked from the same `kind`. An optional field is nullable, and
 * null counts as absent. Otherwise generated clients would send 0, false or [] for a field that was not set.
 */
export function In(kind: Kind, description: string, presence: Presence = {}): PropertyDecorator {
  return (prototype, property) => {
    Out(kind, description, { nullable: presence.optional, ...presence })(prototype, property);
    if (presence.optional) IsOptional()(prototype, property);
    const message = ({ value }: ValidationArguments) =>
      `${value === undefined ? 'is required, and ' : ''}must be ${kind.expected}`;
    ValidateBy({ name: 'holds', validator: { validate: kind.holds } }, { message })(
      prototype,
      property,
    );
    addKind(INPUTS, prototype, property, kind);
  };
}

export const inputsOf = (prototype: object) => kindsOf(INPUTS, prototype);
export const outputsOf = (prototype: object) => kindsOf(OUTPUTS, prototype);

/** Goes beside a `url` that a server will call. */
export const Insecure = (): PropertyDecorator =>
  In(flag, 'Allow plain http to another machine.', optional);
