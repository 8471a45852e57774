import { type Command, Option } from 'commander';
import { type Recovered, RestoresService } from '../ops';
import { withServices } from '../server';
import { reasonOption } from './options';

interface Options {
  copy?: true;
  nothingLost?: true;
  reason?: string;
}

export function addCommand(program: Command): void {
  program
    .command('recover')
    .description(
      'let play go on after a restore: replace unused seeds, void open rounds and hold wallet calls',
    )
    .option(
      '--copy',
      'this is a copy for a rehearsal: also disconnect all wallets, witnesses and webhooks',
    )
    .addOption(
      new Option(
        '--nothing-lost',
        'the database was moved and lost nothing, as with pg_upgrade: keep open rounds and wallet calls',
      ).conflicts('copy'),
    )
    .addOption(reasonOption())
    .action(recover);
}

async function recover({ copy, nothingLost, reason }: Options): Promise<void> {
  await withServices(async (app) => {
    const restores = app.get(RestoresService);
    if (nothingLost) {
      await restores.confirmMove(reason ?? 'The database was moved, and lost nothing.');
      console.log('Play goes on, with its open rounds.');
    } else if (copy) {
      await restores.prepareCopy(reason ?? 'The database is a copy for a rehearsal.', report);
      console.log('This copy is disconnected from every wallet, witness and webhook.');
    } else {
      await restores.recover(reason ?? 'The database was restored from a backup.', report);
    }
  });
}

function report({ operatorId, failures, ...counts }: Recovered): void {
  console.log(
    `${operatorId}: seeds replaced ${counts.seedsReplaced}, rounds voided ${counts.roundsVoided}, wallet calls held ${counts.walletCallsHeld}`,
  );
  for (const { roundId, cause } of failures) {
    console.error(`Round ${roundId} is still open, and can only be voided: ${cause}`);
    process.exitCode = 1;
  }
}
