import type { Command } from 'commander';
import { reason } from '../platform/http/kinds';
import type { AuditOptions } from '../verifier/audit/run';
import { repeated, withEvidenceOptions } from './evidence-options';
import { baseUrl, checked } from './options';

const MORE_HELP = `
The API key is read from VENTUNO_KEY. Exit codes are those of verify, also with --accept.

Example:
  VENTUNO_KEY=vk_… ventuno audit --url https://games.example --state acme --key "$(cat acme.key)"`;

export function addAudit(program: Command): void {
  withEvidenceOptions(program.command('audit'))
    .description(
      "fetch what is new in a server's two logs, make every check, and keep the checkpoints",
    )
    .requiredOption('--url <URL>', 'the server', baseUrl)
    .requiredOption('--state <DIR>', 'a folder of your own, which belongs to the key')
    .requiredOption(
      '--key <VERIFIER_KEY>',
      'the key that must have signed both logs; repeat it for retired ones, oldest first',
      repeated,
    )
    .option('--accept <REASON>', 'record the findings, and move on from them', checked(reason))
    .addHelpText('after', MORE_HELP)
    .action(async (options: AuditOptions) => {
      const { runAudit } = await import('../verifier/audit/run.js');
      const { startProgress } = await import('./progress.js');
      await runAudit(options, startProgress);
    });
}
