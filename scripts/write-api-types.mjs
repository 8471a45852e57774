// Types an OpenAPI document for our own pages and client library.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import openapiTypescript, { astToString } from 'openapi-typescript';

/**
 * Drops what the document says only for other generators. With an index signature a misspelt field
 * would compile, and neither the server nor our own code writes null for an optional field.
 */
function narrow(schema) {
  delete schema.additionalProperties;
  for (const [name, field] of Object.entries(schema.properties))
    if (!schema.required?.includes(name)) delete field.nullable;
}

export async function writeApiTypes(document, folder) {
  const narrowed = structuredClone(document);
  for (const schema of Object.values(narrowed.components.schemas))
    if (schema.properties) narrow(schema);
  const types = await openapiTypescript(narrowed, { defaultNonNullable: false });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'api.ts'), astToString(types));
}
