import type { Command } from 'commander';
import { runVerify, type VerifyOptions } from '../verifier';
import { refuseRepeatedOptions, repeated, withEvidenceOptions } from './evidence-options';
import { startProgress } from './progress';

const MORE_HELP = `
Each file may be in UTF-8 or UTF-16. A file whose name ends in .gz is unpacked.

Exit codes:
  0  every check passed
  1  a check failed, or the export is cut short
  2  a file or an option cannot be used
  3  nothing failed, but something could not be checked, such as the signer without --key

Example:
  ventuno verify march.ndjson --key "$(cat acme.key)" --since february-checkpoint.json`;

export function addCommand(program: Command): void {
  const command = withEvidenceOptions(program.command('verify'), 'any age')
    .description('check an export offline: its signature, its log and a replay of every round')
    .argument('<FILE>', 'an export saved from GET /audit/export')
    .option(
      '--key <VERIFIER_KEY>',
      'the key that must have signed the export; repeat it for retired keys, oldest first',
      repeated,
    )
    .option('--since <CHECKPOINT_FILE>', 'an earlier checkpoint or export that the log must extend')
    .option('--round <ID>', 'also print this round as a hand history')
    .option('--books <FILE>', 'also check the books, saved from GET /audit/books/export')
    .option('--whole', 'fail if the export is only a part of the log')
    .addHelpText('after', MORE_HELP);
  refuseRepeatedOptions(command).action(async (file: string, options: VerifyOptions) => {
    await runVerify(file, options, startProgress);
  });
}
