// `npm run bench` runs every part but `citus`, and `npm run bench -- throughput` just those named.
// With `--against 1.1.0`, the parts that can do so compare this build with that release.
const { execFileSync, spawnSync } = require('node:child_process');
const os = require('node:os');
const { parseArgs } = require('node:util');
const { isInstalled, pgTool } = require('../support/postgres');

/** A missed target sets the exit code, so that the later parts still run. */
function lab() {
  const { status } = spawnSync(process.execPath, [require.resolve('./lab')], { stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
}

const PARTS = {
  throughput: ['about 2 minutes', require('./throughput')],
  traffic: ['about 5 minutes', require('./traffic')],
  pace: ['about 4 minutes', require('./pace')],
  capacity: ['about 15 minutes', require('./capacity')],
  history: ['about 5 minutes', require('./history')],
  streams: ['about 1 minute', require('./streams')],
  overload: ['about 1 minute', require('./overload')],
  neighbours: ['about 4 minutes', require('./neighbours')],
  lab: ['about 1 minute', lab],
  growth: ['about 25 minutes and 8 GB of disk', require('./growth')],
  reads: ['about 3 minutes', require('./reads')],
  citus: ['about 2 minutes', require('./citus')],
};

async function main(names, options) {
  const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown || !isInstalled) {
    console.error(
      unknown
        ? `There is no part "${unknown}": choose from ${Object.keys(PARTS).join(', ')}.`
        : 'The benchmarks need PostgreSQL 15 or later installed, with pgbench.',
    );
    process.exit(2);
  }
  const postgres = execFileSync(pgTool('postgres'), ['--version'], { encoding: 'utf8' }).trim();
  console.log(
    `${os.availableParallelism()} cores of ${os.cpus()[0].model}, Node ${process.version}, ${postgres}`,
  );
  for (const name of names) {
    const [length, run] = PARTS[name];
    console.log(`\n${name} (${length})`);
    await run(options);
  }
}

const { positionals, values } = parseArgs({
  options: { against: { type: 'string' } },
  allowPositionals: true,
});
const ALL = Object.keys(PARTS).filter((name) => name !== 'citus');
void main(positionals.length > 0 ? positionals : ALL, values);
