import type { Command } from 'commander';
import { reason } from '../infra/validation';
import { type AuditOptions, runAudit } from '../verifier';
import { refuseRepeatedOptions, repeated, withEvidenceOptions } from './evidence-options';
import { baseUrl, checked, insecureOption, requireSecureUrl } from './options';
import { startProgress } from './progress';

const MORE_HELP = `
The API key is read from VENTUNO_KEY. HTTPS_PROXY, HTTP_PROXY and NO_PROXY are obeyed.
The exit codes are those of verify. --accept does not change the exit code.
The state folder is updated after the exit codes 0 and 3.

Example:
  VENTUNO_KEY=vk_… ventuno audit --url https://games.example --state acme --key "$(cat acme.key)"`;

/** Servers ask for a cosignature every 15 seconds. The rest allows for slow downloads and clocks that differ. */
const MAX_AGE_SECONDS = 3600;

export function addCommand(program: Command): void {
  const command = withEvidenceOptions(program.command('audit'), `${MAX_AGE_SECONDS}s`)
    .description("fetch and check what is new in a server's two logs")
    .requiredOption('--url <URL>', 'the server', baseUrl)
    .requiredOption('--state <DIR>', 'the folder that remembers what earlier runs checked')
    .requiredOption(
      '--key <VERIFIER_KEY>',
      'the key that must have signed both logs; repeat it for retired keys, oldest first',
      repeated,
    )
    .option(
      '--accept <REASON>',
      'record the failures with this reason, so that the next run starts after them',
      checked(reason),
    )
    .addOption(insecureOption())
    .addHelpText('after', MORE_HELP);
  refuseRepeatedOptions(command).action(async (options: AuditOptions) => {
    requireSecureUrl(options);
    if (options.witness) options.maxAge ??= MAX_AGE_SECONDS;
    await runAudit(options, startProgress);
  });
}
