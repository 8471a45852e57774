import type { Type } from '@nestjs/common';
import { DECORATORS } from '@nestjs/swagger';

/** The fields that a class declares with `@In` or `@Out`, in their order. Inherited fields come first. */
export function fieldsOf<Dto extends object>(dto: Type<Dto>): (keyof Dto & string)[] {
  const key = DECORATORS.API_MODEL_PROPERTIES_ARRAY;
  const names = Reflect.getMetadata(key, dto.prototype as object) as string[];
  return names.map((name) => name.replace(/^:/, '') as keyof Dto & string);
}

/** Copies only the declared fields, so that nothing else of `source` reaches a caller. */
export const toDto = <Dto extends object>(dto: Type<Dto>, source: NoInfer<Dto>): Dto =>
  Object.fromEntries(fieldsOf(dto).map((field) => [field, source[field]])) as Dto;
