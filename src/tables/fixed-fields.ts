import { isDeepStrictEqual } from 'node:util';
import type { Rules } from '../game/engine';
import type { FieldFault } from '../infra/common';

/** Names each of `fields` that has another value in `asked` than in `stored`. */
export const changesToFixed = <Fields extends object>(
  stored: NoInfer<Fields>,
  asked: Fields,
  path = '',
  fields = Object.keys(asked),
): FieldFault[] =>
  (fields as (keyof Fields & string)[])
    .filter((field) => !isDeepStrictEqual(stored[field], asked[field]))
    .map((field) => {
      const value = stored[field] === undefined ? 'absent' : JSON.stringify(stored[field]);
      return { field: path + field, message: `${path}${field} never changes, and is ${value}` };
    });

export const changesToRules = (stored: Rules, asked: Rules): FieldFault[] =>
  changesToFixed(asJson(stored), asJson(asked), 'rules.', Object.keys({ ...stored, ...asked }));

/** A request's side bets are instances of a class, and stored side bets are plain objects. */
const asJson = (rules: Rules) => structuredClone(rules);
