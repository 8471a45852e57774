// Holds calls and answers against the published description of an operator's wallet.
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Closed to other fields, so that an undocumented one fails too. */
const document = JSON.parse(
  readFileSync(join(__dirname, '../../openapi/operator-wallet.json'), 'utf8'),
  (_, value) => (value?.properties ? { ...value, additionalProperties: false } : value),
);

const ajv = addFormats(new Ajv({ strict: false }));
ajv.addSchema({ components: document.components }, 'wallet');

const resolved = (part) =>
  part.$ref
    ? part.$ref
        .split('/')
        .slice(1)
        .reduce((at, key) => at[key], document)
    : part;

function breachesOf({ content }, value) {
  const validate = ajv.getSchema(`wallet${content['application/json'].schema.$ref}`);
  return validate(value) ? [] : [`${ajv.errorsText(validate.errors)}: ${JSON.stringify(value)}`];
}

export function breachesOfRequest({ path, headers, body }) {
  const { parameters, requestBody } = document.paths[path].post;
  const badHeaders = parameters.map(resolved).filter(({ name, schema }) => {
    return !ajv.validate(schema, schema.type === 'integer' ? Number(headers[name]) : headers[name]);
  });
  return [
    ...badHeaders.map(({ name }) => `${name}: ${headers[name]}`),
    ...(requestBody.content[headers['content-type']] ? [] : ['content-type']),
    ...breachesOf(requestBody, JSON.parse(body)),
  ];
}

export function breachesOfAnswer(path, { status, body }) {
  const declared = document.paths[path].post.responses[status];
  return declared ? breachesOf(resolved(declared), body) : [`${path} gave status ${status}`];
}
