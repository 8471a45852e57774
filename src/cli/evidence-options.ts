import { type Command, InvalidArgumentError } from 'commander';
import { wholeNumber } from './whole-number';

const UNIT_SECONDS: Record<string, number | undefined> = { '': 1, s: 1, m: 60, h: 3600, d: 86_400 };

function duration(text: string): number {
  const [, count, unit = ''] = /^(\d{1,9})([smhd]?)$/.exec(text.trim()) ?? [];
  if (!count)
    throw new InvalidArgumentError('It must be seconds, or a time such as 90s, 15m, 12h or 7d.');
  return Number(count) * (UNIT_SECONDS[unit] ?? 1);
}

export const repeated = (value: string, others?: string[]): string[] => [...(others ?? []), value];

/** Commander keeps only the last value of an option, so the others would go unchecked. */
export function refuseRepeatedOptions(command: Command): Command {
  for (const option of command.options) {
    if (!option.required || option.parseArg === repeated) continue;
    let count = 0;
    command.on(`option:${option.name()}`, () => {
      if (++count > 1) command.error(`error: option '${option.flags}' may be given only once`);
    });
  }
  return command;
}

/** Adds the options that `verify` and `audit` share. */
export const withEvidenceOptions = (command: Command, defaultMaxAge: string): Command =>
  command
    .option('--receipts <FILE>', 'saved replies that the logs must agree with')
    .option('--witness <KEY>', 'a witness that must have cosigned; repeat it for several', repeated)
    .option('--quorum <N>', 'how many witnesses must cosign (default: all)', wholeNumber(1, 1000))
    .option(
      '--max-age <TIME>',
      `how old a cosignature may be, such as 15m (default: ${defaultMaxAge})`,
      duration,
    )
    .option('--json', 'print the result as JSON');
