import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { packagePath } from '../../src/infra/common/package-root';
import { describeWithPostgresTools, scratchFolder } from '../support/database';
import { freePort } from '../support/ports';
import { pgTool, query } from '../support/postgres';
import { useSite } from './support';

const PORTS = /(?<=127\.0\.0\.1:|PORT=|--port |port in (\d+ )?)\d{4}\b/g;

/** Runs a guide's commands as a reader would paste them, but on free ports. Any command that fails ends the run. */
async function follow(guide, folder, ports = {}, edit = (script) => script) {
  const page = readFileSync(packagePath('docs/guides', guide), 'utf8');
  const commands = [...page.matchAll(/^```sh\n(.*?)^```/gms)].map(([, block]) => block).join('');
  for (const port of ['3000', ...commands.match(PORTS)]) ports[port] ??= await freePort();
  const script = edit(commands.replace(PORTS, (port) => ports[port]));
  const prelude =
    'set -euo pipefail; shopt -s expand_aliases; trap "kill \\$(jobs -p) 2>/dev/null || true; wait" EXIT';
  const shell = spawn('bash', ['-c', `${prelude}\n${script}`], {
    cwd: packagePath(),
    // A guide that hangs must still stop its servers.
    timeout: 110_000,
    env: {
      PATH: [dirname(process.execPath), dirname(pgTool('psql')), process.env.PATH].join(':'),
      PORT: ports[3000],
      TMPDIR: folder,
    },
  });
  let output = '';
  for (const stream of [shell.stdout, shell.stderr]) stream.on('data', (text) => (output += text));
  const [status] = await once(shell, 'close');
  expect({ status, output }).toMatchObject({ status: 0 });
  return output.replace(/\s+/g, ' ');
}

function expectInOrder(output, ...parts) {
  expect(output).toMatch(new RegExp(parts.map((part) => part.source ?? part).join('.*')));
}

describeWithPostgresTools('the guides', () => {
  const site = useSite();
  const folder = scratchFolder();

  const GUIDES = {
    'back-end.md': async (guide) =>
      expectInOrder(
        await follow(guide, folder),
        / (\d+) of \1 cases passed/,
        '"id": "roma-1", "mode": "solo", "minBet": 100, "maxBet": 50000',
        '/play#vs_',
        /"status": "settled", "staked": 500, "paid": \d+, "balance": \d+, "owed": 0/,
        '"type":"debit","amount":500',
        /"type":"credit","amount":\d+/,
        '"amount": 400',
        '"code": "limit_exceeded"',
        '"kind": "self_exclusion", "until": null',
        '"code": "player_blocked"',
        '"oneOpenRound": true',
        '"nextIndex": 1',
        /"playerId": "p-17", "staked": 500, "paid": \d+/,
        '"balanced": true',
        /"stuck": \[\]/,
      ),

    'front-end.md': async (guide) =>
      expectInOrder(
        await follow(guide, folder),
        'added 1 package',
        '/#vs_',
        'Refused: invalid_bet',
        'Seat 1: bet_placed',
        /Dealer: card_dealt \w\w /,
        /Seat 1: hand_settled [a-z]+/,
        /round_settled Staked 500, paid \d+, balance \d+/,
        'The round is fair',
      ),

    'partner.md': async (guide) =>
      expectInOrder(
        await follow(guide, folder),
        '"id":"roma-staging"',
        '"id":"roma-1","maxPayout":2800000',
        /"changes":\[\{"subjectId":"roma-1","action":"created"\}\]/,
        '"status":"settled","staked":500',
        '"type":"round.ended","operatorId":"roma"',
        '"currency":"EUR","rounds":1,"stakes":500',
        '"id":"roma-staging","suspended":true',
      ),

    'auditor.md': async (guide) =>
      expectInOrder(
        await follow(guide, folder),
        'against',
        'Seat 1',
        'ok consistency',
        'Verified: 1 round',
        /\[log\]/,
        /\[payouts\]/,
        'Exit code 1',
        'ok reports',
        'Verified: 3 rounds',
        '"balanced": true',
        '"status": "too_few_rounds"',
        '"subject":"table","action":"created"',
      ),

    async 'hosting.md'(guide) {
      const { url } = await site.cluster();
      // A managed PostgreSQL gives its administrator no superuser rights.
      await query(url, 'CREATE ROLE admin LOGIN CREATEDB CREATEROLE');
      const asAdmin = (script) => script.replace('//postgres@', '//admin@');
      expectInOrder(
        await follow(guide, folder, { 5432: new URL(url).port }, asAdmin),
        'Intact',
        '"ok" "ok"',
        '"status":"open"',
        'ventuno_log_faults 0',
        'ventuno_sealing_lag_seconds',
        'ventuno_stuck_wallet_calls 0',
        'acme-casino-example: seeds replaced',
        'This copy is disconnected',
        'DROP DATABASE',
      );
    },
  };

  it.each(readdirSync(packagePath('docs/guides')))(
    'can be followed: %s',
    (guide) => GUIDES[guide](guide),
    120_000,
  );
});
