import type { Command } from 'commander';
import { retiredKeyText } from '../evidence';
import { type LeakReport, type RotationOptions, RotationService } from '../ops';
import { withServices } from '../server';
import { reasonOption } from './options';

export function addCommand(program: Command): void {
  program
    .command('secret')
    .description('manage VENTUNO_SECRET')
    .command('rotate')
    .description(
      'move the database from VENTUNO_PREVIOUS_SECRET to VENTUNO_SECRET. Give every server both first',
    )
    .option(
      '--leaked',
      'the old secret is known to others: also replace the signing keys and every unused seed',
    )
    .addOption(reasonOption())
    .action(rotate);
}

async function rotate(options: RotationOptions): Promise<void> {
  const { didAnything, moved, left, leakReports } = await withServices((app) =>
    app.get(RotationService).rotate(options, console.error),
  );
  console.log(
    didAnything
      ? `The database is under the new secret: ${moved} rows were moved.`
      : 'The database is under the new secret already.',
  );
  console.log(
    'Drop VENTUNO_PREVIOUS_SECRET from the servers. Only backups from before now need it.',
  );
  for (const [table, count] of Object.entries(left))
    console.error(`Rows of ${table} that were edited or forged, and so were not moved: ${count}.`);
  for (const report of leakReports) console.log(`\n${[...adviceOn(report)].join('\n  ')}`);
}

function* adviceOn(report: LeakReport): Generator<string> {
  const { operatorId, retirement, seeds, openRounds, walletUrls, witnesses, webhooks } = report;
  yield `${operatorId}${seeds === undefined ? '' : `: seeds replaced ${seeds}`}`;
  yield `Give auditors both keys, through a channel that they trust: --key '${retiredKeyText(retirement)}' --key '${retirement.verifierKey}'`;
  if (witnesses > 0)
    yield 'Give each witness the second key. A witness refuses to cosign until it has that key.';
  if (openRounds !== 0) {
    yield `Open rounds${openRounds ? ` (${openRounds})` : ''} go on with seeds that the leak may have shown. Find them with GET /audit/rounds?status=open, and void or watch those that began before now.`;
  }
  for (const url of walletUrls)
    yield `The secret of the wallet at ${url} may be known. Give the wallet a new secret, and set that secret with "ventuno wallet connect".`;
  if (webhooks > 0)
    yield 'The secrets of the webhooks may be known. Make each webhook again, and delete the old webhook.';
  yield "If others could read or write the database, review this operator's keys and recent changes, and end its sessions. The sessions' references may be known.";
}
