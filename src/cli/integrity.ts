import type { Command } from 'commander';
import { HEX_32_PATTERN } from '../game/fairness';
import { printable, UsageError } from '../infra/common';
import { checkInstallation, MANIFEST, NO_FILES } from '../infra/integrity';
import { matching } from '../infra/validation';
import { checked } from './options';

export function addCommand(program: Command): void {
  program
    .command('integrity')
    .description("check an installation's files against its build's manifest, without running them")
    .argument('[DIR]', "the folder that contains dist (default: this program's own)")
    .option(
      '--digest <HEX>',
      'the expected digest, from a build that you trust',
      checked(matching(HEX_32_PATTERN, '64 lower-case hex digits', '')),
    )
    .option('--json', 'print the result as JSON')
    .action(check);
}

async function check(
  root: string | undefined,
  options: { digest?: string; json?: true },
): Promise<void> {
  const found = await checkInstallation(root);
  if (found.version === '' && found.digest === NO_FILES) {
    throw new UsageError(
      printable(`${root ?? '.'} is not an installation: it has no ${MANIFEST} and no built files.`),
    );
  }
  if (options.digest && options.digest !== found.digest)
    found.damage.push(`the digest is not ${options.digest}`);
  const { version, digest, rulesDigest, damage } = found;
  const intact = damage.length === 0;
  if (!intact) process.exitCode = 1;
  const lines = options.json
    ? [JSON.stringify({ ...found, intact })]
    : [
        ...damage,
        `Version  ${version}`,
        `Digest   ${digest}`,
        `Rules    ${rulesDigest}`,
        intact ? 'Intact.' : 'DAMAGED.',
      ];
  console.log(lines.map(printable).join('\n'));
}
