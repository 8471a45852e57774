import type { OpenAPIObject } from '@nestjs/swagger';
import { operationsOf } from './openapi-operations';

interface Schema {
  type?: string;
  nullable?: boolean;
  allOf?: { $ref: string }[];
  required?: string[];
  properties?: Record<string, Schema>;
  additionalProperties?: unknown;
}

const schemasOf = (document: OpenAPIObject) =>
  (document.components?.schemas ?? {}) as Record<string, Schema | undefined>;

/** Completes what `nullable` on a field needs in OpenAPI 3.0.3. */
export function completeNullables(document: OpenAPIObject): void {
  const schemas = schemasOf(document);
  for (const { properties = {}, required = [] } of Object.values(schemas) as Schema[]) {
    for (const [name, field] of Object.entries(properties)) {
      const target = field.nullable && schemas[field.allOf?.[0]?.$ref.split('/').at(-1) ?? ''];
      if (!target) continue;
      field.type = target.type;
      // A validator needs the target to allow null too. Generators then allow null wherever the
      // target is used, so that is done only where a response really has null.
      if (required.includes(name)) target.nullable = true;
    }
  }
  // A query string cannot hold null.
  for (const { parameters } of operationsOf(document))
    for (const { schema } of parameters) delete schema.nullable;
}

/**
 * Says of each object in a response that it may gain fields. That is OpenAPI's default, but OpenAPI
 * Generator's Go and Java clients refuse an unknown field unless the schema says so.
 */
export function allowAddedFields(document: OpenAPIObject): void {
  const schemas = schemasOf(document);
  const reached = new Set<Schema>();
  function reach(part: unknown): void {
    if (typeof part !== 'object' || part === null) return;
    Object.values(part).forEach(reach);
    const target =
      '$ref' in part && schemas[String(part.$ref).replace('#/components/schemas/', '')];
    if (!target || reached.has(target)) return;
    reached.add(target);
    if (target.properties) target.additionalProperties = true;
    reach(target);
  }
  reach(operationsOf(document).map(({ responses }) => responses));
  reach(Reflect.get(document, 'x-webhooks'));
}
