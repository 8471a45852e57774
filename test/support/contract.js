// Holds responses against the committed OpenAPI document.
const Ajv = require('ajv');
const addFormats = require('ajv-formats');
const document = require('../../openapi/openapi.json');

/** Closed to other fields, so that an undocumented one fails too. */
const strictSchemas = JSON.parse(JSON.stringify(document.components.schemas), (_, value) =>
  value?.properties && value.type === 'object' ? { ...value, additionalProperties: false } : value,
);

const ajv = addFormats(new Ajv({ strict: false }));
ajv.addSchema({ components: { schemas: strictSchemas } }, 'api');

const resolved = (response) =>
  response.$ref ? document.components.responses[response.$ref.split('/').at(-1)] : response;

const operations = Object.entries(document.paths)
  .sort(([a], [b]) => a.includes('{') - b.includes('{'))
  .flatMap(([template, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      responses: Object.fromEntries(
        Object.entries(operation.responses).map(([status, each]) => [status, resolved(each)]),
      ),
      method,
      template,
      pattern: new RegExp(`^${template.replace(/\{\w+\}/g, '[^/]*')}(\\?|$)`),
    })),
  );

function checkSchema(name, value) {
  const validate = ajv.getSchema(`api#/components/schemas/${name}`);
  if (!validate(value))
    throw new Error(`not a ${name}: ${JSON.stringify([validate.errors, value])}`);
}

/** Throws unless the document declares this status, media type, body and error code for the route. */
function checkResponse(method, path, { status, headers, body }) {
  const operation = operations.find((each) => each.method === method && each.pattern.test(path));
  const fail = (what) => {
    throw new Error(
      `${method} ${path} gave ${what}, against the document: ${JSON.stringify(body)}`,
    );
  };
  if (!operation)
    return status === 404 || status === 400 ? checkSchema('Problem', body) : fail(status);

  const declared = operation.responses[status] ?? fail(`status ${status}`);
  if (!declared.content) return;
  const type = headers['content-type'].split(';')[0];
  const { schema, examples } = declared.content[type] ?? fail(type);
  if (schema.$ref) checkSchema(schema.$ref.split('/').at(-1), body);
  if (status >= 400 && !examples[body.code]) fail(`code ${body.code}`);
  if (declared.headers?.['Retry-After'] && !headers['retry-after']) fail('no Retry-After');
}

module.exports = { document, operations, checkSchema, checkResponse };
