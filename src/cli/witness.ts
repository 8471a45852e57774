import { type Command, InvalidArgumentError } from 'commander';
import { LOG_NAMES, originOf, originUnder, WITNESS_KEY_FORM } from '../evidence';
import { printable, UsageError } from '../infra/common';
import { SignerService } from '../log';
import { byHost } from '../operators';
import { withService } from '../server';
import { normalizeWitnessKey, WitnessesService } from '../witnesses';
import { baseUrl, operatorOption, reasonOption } from './options';

interface Options {
  operator: string;
  url?: string;
  key?: string;
  reason?: string;
  json?: true;
}

export function addCommand(program: Command): void {
  const witness = program.command('witness').description("manage who cosigns an operator's logs");
  const url = ['--url <url>', "the witness's URL, without /add-checkpoint", baseUrl] as const;
  const key = ['--key <WITNESS_KEY>', "the witness's verifier key", witnessKey] as const;
  witness
    .command('add')
    .description("submit both logs' checkpoints to a witness from now on")
    .addOption(operatorOption().makeOptionMandatory())
    .requiredOption(...url)
    .requiredOption(...key)
    .addOption(reasonOption())
    .action(add);
  witness
    .command('list')
    .description('list witnesses, and what each has cosigned or refused')
    .addOption(operatorOption())
    .option('--json', 'print them as JSON')
    .action(list);
  witness
    .command('remove')
    .description('stop submitting to a witness, named by its key or its URL')
    .addOption(operatorOption().makeOptionMandatory())
    .option(...url)
    .option(...key)
    .addOption(reasonOption())
    .action(remove);
}

function witnessKey(text: string): string {
  const key = normalizeWitnessKey(text);
  if (!key) throw new InvalidArgumentError(`It must be ${WITNESS_KEY_FORM}.`);
  return key;
}

async function add({ operator, key, url, reason }: Required<Options>): Promise<void> {
  const verifierKey = await withService(WitnessesService, async (witnesses, app) => {
    await witnesses.add(byHost(operator), key, url, reason);
    return app.get(SignerService).verifierKey(operator);
  });
  const origins = LOG_NAMES.map((log) => originUnder(originOf(operator), log)).join(' and ');
  console.log(
    `Added. The witness must know the origins ${origins}, both with the key\n${verifierKey}`,
  );
}

async function list({ operator, json }: Partial<Options>): Promise<void> {
  const listed = await withService(WitnessesService, (witnesses) => witnesses.list(operator));
  const lines = listed.flatMap(({ operatorId, key, url, logs }) => [
    [operatorId, key, url].join('  '),
    ...(logs.length === 0 ? ['  not yet asked'] : []),
    ...logs.map(({ log, size, cosignedAt, refusal, lastError }) =>
      [
        `  ${log.padEnd(6)}`,
        cosignedAt ? `cosigned size ${size ?? 0} at ${cosignedAt}` : 'never cosigned',
        ...(refusal ? [`REFUSED: ${refusal}`] : []),
        ...(lastError ? [`away: ${lastError}`] : []),
      ].join('  '),
    ),
  ]);
  if (json) console.log(JSON.stringify(listed, null, 2));
  else console.log(lines.map(printable).join('\n') || 'There are no witnesses.');
}

async function remove({ operator, key, url, reason }: Options): Promise<void> {
  if (!key && !url) throw new UsageError('Name the witness with --key or --url.');
  const removed = await withService(WitnessesService, (witnesses) =>
    witnesses.remove(operator, { key, url }, reason),
  );
  for (const witness of removed) console.log(printable(`Removed ${witness.key}.`));
}
