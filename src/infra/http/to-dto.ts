import type { Type } from '@nestjs/common';
import { DECORATORS } from '@nestjs/swagger';

/** Copies only the fields that `dto` declares, so that no other column of a row reaches a response. */
export function toDto<Dto extends object>(dto: Type<Dto>, row: NoInfer<Dto>): Dto {
  const { API_MODEL_PROPERTIES_ARRAY: FIELDS } = DECORATORS;
  // Swagger stores each name with a colon in front.
  const stored = Reflect.getMetadata(FIELDS, dto.prototype as object) as string[];
  const fields = stored.map((name) => name.slice(1) as keyof Dto);
  return Object.fromEntries(fields.map((field) => [field, row[field]])) as Dto;
}
