// What a new OpenAPI document would break for a partner who built on an earlier one.

const keysOf = (object) => Object.keys(object ?? {});
const lost = (before = [], after = []) => before.filter((each) => !after.includes(each));

/** Follows a reference, bare or under `allOf`. What stands beside it wins. */
function resolve(document, node) {
  const $ref = node.$ref ?? node.allOf?.[0].$ref;
  if (!$ref) return node;
  const [, , section, name] = $ref.split('/');
  return { name, ...document.components[section][name], nullable: undefined, ...node };
}

const operationsOf = ({ paths }) =>
  Object.fromEntries(
    Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, each]) => [`${method.toUpperCase()} ${path}`, each]),
    ),
  );

const parametersOf = (document, { parameters = [] }) =>
  Object.fromEntries(
    parameters
      .map((each) => resolve(document, each))
      .map((each) => [`${each.in} parameter ${each.name}`, each]),
  );

const knownValuesOf = ({ description = '' }) =>
  /Known values: (.*)/.exec(description)?.[1].match(/(?<=`)\w+(?=`)/g) ?? [];

/** The ways in which `reader` refuses a value that `writer` allows. */
function refusalsOf(writer, reader) {
  const isTighter = (bound, sign) =>
    reader[bound] !== undefined && !(sign * (reader[bound] - writer[bound]) <= 0);
  return [
    ...['minimum', 'minLength', 'minItems'].filter((bound) => isTighter(bound, 1)),
    ...['maximum', 'maxLength', 'maxItems'].filter((bound) => isTighter(bound, -1)),
    reader.pattern && reader.pattern !== writer.pattern && 'pattern',
    reader.enum && (!writer.enum || lost(writer.enum, reader.enum).length > 0) && 'enum',
    writer.nullable && !reader.nullable && 'nullable',
  ].filter(Boolean);
}

class Comparison {
  found = new Set();
  seen = new Set();

  constructor(earlier, later, partnerWrites) {
    Object.assign(this, { earlier, later, partnerWrites });
  }

  report(at, what) {
    this.found.add(`${at}: ${what}`);
  }

  keep(at, noun, before, after) {
    for (const each of lost(before, after)) this.report(at, `${noun}${each} was removed`);
  }

  /** Reports the entries that have gone, and compares the rest. */
  each(at, noun, before, after, compare) {
    this.keep(at, noun, keysOf(before), keysOf(after));
    for (const key of keysOf(before).filter((each) => after?.[each])) {
      compare(resolve(this.earlier, before[key]), resolve(this.later, after[key]), key);
    }
  }

  operation(before, after, at) {
    if (before.operationId !== after.operationId) this.report(at, 'its id changed');
    this.keep(at, 'tag ', before.tags, after.tags);
    const callers = ({ security = [] }) =>
      security.length ? security.flatMap(keysOf) : ['anyone'];
    if (after.security?.length) this.keep(at, 'caller ', callers(before), callers(after));

    const [had, has] = [parametersOf(this.earlier, before), parametersOf(this.later, after)];
    for (const name of keysOf(has).filter((each) => has[each].required && !had[each]?.required)) {
      this.report(at, `${name} is now required`);
    }
    // Many generated clients take them by position.
    const kept = keysOf(had).filter((name) => has[name]);
    if (kept.some((name, place) => keysOf(has)[place] !== name))
      this.report(at, 'its parameters changed places');
    this.each(at, '', had, has, (a, b, name) => this.schemaOf(a, b, `${at} ${name}`, 'request'));

    if (after.requestBody?.required && !before.requestBody?.required) {
      this.report(at, 'a body is now required');
    }
    this.content(before.requestBody, after.requestBody, at, 'request');
    this.each(at, 'status ', before.responses, after.responses, (a, b, status) => {
      this.keep(`${at} ${status}`, 'header ', keysOf(a.headers), keysOf(b.headers));
      this.content(a, b, `${at} ${status}`, 'response');
    });
  }

  content(before, after, at, side) {
    this.each(at, '', before?.content, after?.content, (a, b) => {
      this.keep(at, 'error code ', keysOf(a.examples), keysOf(b.examples));
      this.schemaOf(a, b, at, side);
    });
  }

  schemaOf(before, after, at, side) {
    this.schema(resolve(this.earlier, before.schema), resolve(this.later, after.schema), at, side);
  }

  schema(before, after, at, side) {
    for (const key of ['name', 'type', 'format']) {
      if (before[key] !== after[key]) this.report(at, `its ${key} changed`);
    }
    // Generated clients check responses too, so whoever reads must accept all that may be written.
    const [writer, reader] = side === this.partnerWrites ? [before, after] : [after, before];
    for (const key of refusalsOf(writer, reader)) this.report(at, `its ${key} changed`);
    this.keep(at, 'value ', before.enum, after.enum ?? before.enum);
    this.keep(at, 'value ', knownValuesOf(before), knownValuesOf(after));
    if (before.items && after.items) {
      this.schemaOf({ schema: before.items }, { schema: after.items }, `${at}[]`, side);
    }

    const owner = before.name ?? at;
    if (this.seen.has(`${side} ${owner}`)) return;
    this.seen.add(`${side} ${owner}`);
    for (const name of lost(reader.required, writer.required)) {
      if (side === this.partnerWrites) this.report(owner, `field ${name} is now required`);
      else if (after.properties?.[name]) this.report(owner, `field ${name} may now be absent`);
    }
    this.each(owner, 'field ', before.properties, after.properties, (a, b, name) =>
      this.schema(a, b, `${owner}.${name}`, side),
    );
  }
}

/** One sentence for each; none when `later` only adds. */
function breakingChanges(earlier, later, partnerWrites = 'request') {
  const comparison = new Comparison(earlier, later, partnerWrites);
  comparison.each('API', '', operationsOf(earlier), operationsOf(later), (...pair) =>
    comparison.operation(...pair),
  );
  if (partnerWrites === 'response') {
    const added = lost(keysOf(operationsOf(later)), keysOf(operationsOf(earlier)));
    for (const route of added) comparison.report('API', `${route} must now be served`);
  }
  return [...comparison.found];
}

/** Each document in openapi/, and what a partner writes in it: an operator serves its own wallet. */
const DOCUMENTS = { 'openapi.json': 'request', 'operator-wallet.json': 'response' };

/** Each has an upgrade step in CHANGELOG.md. Empty this list when the baseline is refreshed. */
const INTENDED_BREAKS = [];

/** The breaks that are not listed as intended, and the listed ones that did not happen. */
function changesSinceRelease(intended = INTENDED_BREAKS) {
  const found = Object.entries(DOCUMENTS).flatMap(([file, partnerWrites]) =>
    breakingChanges(
      require(`../openapi/baseline/${file}`),
      require(`../openapi/${file}`),
      partnerWrites,
    ).map((change) => `${file}: ${change}`),
  );
  const stale = lost(intended, found).map((change) => `listed, but not found: ${change}`);
  return [...lost(found, intended), ...stale];
}

module.exports = { DOCUMENTS, INTENDED_BREAKS, breakingChanges, changesSinceRelease };
