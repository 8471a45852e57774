// class-validator, spared two searches that it would make for every bet and action.
import type { Type } from '@nestjs/common';
import {
  getMetadataStorage,
  useContainer,
  validateSync,
  type ValidationError,
} from 'class-validator';

function remembered<Value>(make: (type: Type<object>) => Value): (type: Type<object>) => Value {
  const made = new WeakMap<Type<object>, Value>();
  return (type) => {
    if (!made.has(type)) made.set(type, make(type));
    return made.get(type) as Value;
  };
}

// Its own container goes through a list of all constraints each time that it uses one.
useContainer({ get: remembered((type) => new type()) });

// It goes through all classes to find what one inherits, which cannot change once that is declared.
const storage = getMetadataStorage();
const search = storage.getTargetValidationMetadatas.bind(storage);
const constraintsOf = remembered((type) => search(type, '', false, false));
storage.getTargetValidationMetadatas = (type, schema, always, strictGroups, groups) =>
  schema || always || strictGroups || groups
    ? search(type, schema, always, strictGroups, groups)
    : constraintsOf(type as Type<object>);

const OPTIONS = { stopAtFirstError: true };

/** The fields that break a constraint, each with the first that it breaks. */
export const invalidFieldsOf = (request: object): ValidationError[] =>
  validateSync(request, OPTIONS);
