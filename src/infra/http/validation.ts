import type { ArgumentMetadata, PipeTransform, Type } from '@nestjs/common';
import { validateSync } from 'class-validator';
import { isObject, shortened } from '../../game/engine';
import { type FieldFault, invalidField, refusalOf } from '../common';
import type { Among, Kind } from '../validation';
import { inputsOf } from './fields';

export const MAX_FAULTS = 20;

const NOT_KNOWN = 'is not a known field';

export const unknownField = (name: string) => invalidField(shortened(name), NOT_KNOWN);

/** Turns each body and query into its class, or refuses it with every field that is wrong. */
export class ValidationPipe implements PipeTransform {
  transform(value: unknown, { type, metatype }: ArgumentMetadata): unknown {
    if (!metatype || (type !== 'body' && type !== 'query')) return value;
    if ((value === undefined || value === null) && 'isOptional' in metatype) return {};
    if (!isObject(value)) throw invalidField(type, 'must be a JSON object');
    const shape = metatype as Type<object>;
    const faults: FieldFault[] = [];
    const instance = read(shape, type === 'query' ? typed(shape, value) : value, '', faults);
    if (faults.length > 0) throw refusalOf('invalid_request', faults.slice(0, MAX_FAULTS));
    return instance;
  }
}

/** Copies only known fields, and goes only as deep as the classes do, whatever the input's depth. */
function read(shape: Type<object>, plain: object, path: string, faults: FieldFault[]): object {
  const inputs = inputsOf(shape.prototype as object);
  const instance = new shape() as Record<string, unknown>;
  const fault = (name: string, message: string) =>
    faults.push({ field: path + name, message: `${path + name} ${message}` });

  for (const [name, value] of Object.entries(plain)) {
    if (!inputs.has(name)) fault(shortened(name), NOT_KNOWN);
    else if (value !== null) instance[name] = value;
  }
  const invalid = validateSync(instance);
  for (const { property, constraints = {} } of invalid) {
    fault(property, Object.values(constraints).join());
  }

  for (const [name, kind] of inputs) {
    const value = instance[name];
    if (value === undefined || invalid.some(({ property }) => property === name)) continue;
    instance[name] = readValue(kind, value, { field: path + name, fields: instance }, faults);
  }
  return instance;
}

function readValue(kind: Kind, value: unknown, among: Among, faults: FieldFault[]): unknown {
  const [{ shape }, path] = [kind, among.field];
  // A field that is wrong may be one that this one is read by.
  if (!shape)
    return kind.normalize && faults.length === 0 ? kind.normalize(value as never, among) : value;
  if (!Array.isArray(value)) return read(shape, value as object, `${path}.`, faults);
  return value.map((item: object, index) => read(shape, item, `${path}[${index}].`, faults));
}

/** A query string has only text, so its integers and flags are the only things that are converted. */
function typed(shape: Type<object>, query: Record<string, unknown>): object {
  const inputs = inputsOf(shape.prototype as object);
  return Object.fromEntries(
    Object.entries(query).map(([name, value]) => {
      const wanted = inputs.get(name)?.schema.type;
      if (wanted === 'boolean' && (value === 'true' || value === 'false'))
        return [name, value === 'true'];
      const isDigits = typeof value === 'string' && /^\d{1,16}$/.test(value);
      return [name, wanted === 'integer' && isDigits ? Number(value) : value];
    }),
  );
}
