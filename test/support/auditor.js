// An auditor with a folder of their own, who uses only the API and the program.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { ventuno } = require('./program');

const ndjson = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');
const linesIn = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** The JSON result, with the exit code and the names of the checks that failed. */
function resultOf({ status, stdout, stderr }) {
  if (!stdout) throw new Error(`no result: ${stderr}`);
  const result = JSON.parse(stdout);
  const failed = result.checks?.filter(({ ok }) => !ok).map(({ name }) => name);
  const said = [...result.discrepancies, ...(result.warnings ?? []), ...(result.unchecked ?? [])]
    .map(({ message }) => message)
    .join('\n');
  return { status, failed, said, ...result };
}

class Auditor {
  static async of(operator) {
    const { verifierKey } = await operator.read('/audit/checkpoint');
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'ventuno-auditor-'));
    return Object.assign(new Auditor(), {
      operator,
      key: verifierKey,
      folder,
      state: path.join(folder, 'state'),
      files: 0,
    });
  }

  /** Saves text, bytes, or values a line each, and gives the path. */
  save(content) {
    const isGzip = Buffer.isBuffer(content) && content[0] === 0x1f;
    const file = path.join(this.folder, `${this.files++}.ndjson${isGzip ? '.gz' : ''}`);
    fs.writeFileSync(file, Array.isArray(content) ? ndjson(content) : content);
    return file;
  }

  /** The books first, which seals all that is waiting. */
  async fetch(query) {
    const books = await this.operator.read(
      '/audit/books/export',
      query?.witnessed && { witnessed: true },
    );
    return { books, log: await this.operator.read('/audit/export', query) };
  }

  async entries(type) {
    const [, ...lines] = linesIn(await this.operator.read('/audit/books/export'));
    return lines.map(({ entry }) => entry).filter((entry) => (type ?? entry.type) === entry.type);
  }

  /** `ventuno verify`, with its text. Each of `files` is content and not a path. */
  run({ log, ...files }, ...flags) {
    const named = Object.entries(files).flatMap(([name, content]) =>
      content === undefined ? [] : [`--${name}`, this.save(content)],
    );
    return ventuno(['verify', this.save(log), '--key', this.key, ...named, ...flags]);
  }

  async verify(files, ...flags) {
    return resultOf(await this.run(files, '--json', ...flags));
  }

  /** `ventuno audit`, with its text. */
  runAudit(...flags) {
    const { url, credential } = this.operator;
    return ventuno(['audit', '--url', url, '--state', this.state, '--key', this.key, ...flags], {
      VENTUNO_KEY: credential,
    });
  }

  async audit(...flags) {
    return resultOf(await this.runAudit('--json', ...flags));
  }

  remove() {
    fs.rmSync(this.folder, { recursive: true });
  }
}

module.exports = { Auditor, linesIn, ndjson };
