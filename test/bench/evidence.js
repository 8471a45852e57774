// Exports the whole log to a file and verifies it, watching each process's memory.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { pipeline } = require('node:stream/promises');
const { MAIN } = require('../support/program');
const { figure, report, watching } = require('./rig');

async function measureEvidence({ servers, operator, cluster }) {
  const file = path.join(cluster.folder, 'log.ndjson');
  const { size, verifierKey } = await operator.read('/audit/checkpoint');
  const exported = await watching(servers[0].pid, async () => {
    const response = await fetch(`${operator.url}/audit/export`, {
      headers: { Authorization: `Bearer ${operator.credential}` },
    });
    await pipeline(response.body, fs.createWriteStream(file));
  });
  const verifier = spawn(process.execPath, [MAIN, 'verify', file, '--key', verifierKey], {
    stdio: 'ignore',
  });
  const verified = await watching(verifier.pid, () => once(verifier, 'exit'));
  if (verifier.exitCode !== 0) throw new Error('the export did not verify');
  fs.rmSync(file);

  for (const [verb, { seconds, peak }] of Object.entries({ export: exported, verify: verified })) {
    report(
      `${verb} ${figure(size)} rounds`,
      `${figure(size / seconds)} a second, at most ${figure(peak)} MB`,
    );
  }
}

module.exports = { measureEvidence };
