import type { INestApplicationContext } from '@nestjs/common';
import { type Command, InvalidArgumentError } from 'commander';
import type { WitnessesService } from '../audit/witnesses/witnesses.service';
import { LOG_NAMES, originOf, originUnder } from '../evidence/checkpoint';
import { parseWitnessKey, WITNESS_KEY_FORM } from '../evidence/cosignature';
import { COSIGNATURE, verifierKeyOf } from '../evidence/note';
import { nodeHashes } from '../platform/node-hashes';
import { printable } from '../platform/printable';
import { UsageError } from '../platform/usage-error';
import { baseUrl, operatorOption, reasonOption } from './options';

interface Options {
  operator: string;
  url?: string;
  key?: string;
  reason?: string;
  json?: true;
}

export function addWitness(program: Command): void {
  const witness = program.command('witness').description("manage who cosigns an operator's logs");
  const url = [
    '--url <url>',
    'its submission prefix, under which it serves add-checkpoint',
    baseUrl,
  ] as const;
  const key = ['--key <WITNESS_KEY>', 'its verifier key', witnessKey] as const;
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

/** In its one spelling. */
function witnessKey(text: string): string {
  const key = parseWitnessKey(nodeHashes, text.trim());
  if (!key) throw new InvalidArgumentError(`It must be ${WITNESS_KEY_FORM}.`);
  return verifierKeyOf(nodeHashes, key.origin, key.publicKey, COSIGNATURE);
}

async function withWitnesses<T>(
  work: (witnesses: WitnessesService, app: INestApplicationContext) => Promise<T>,
): Promise<T> {
  const { withServices } = await import('../server/context.js');
  const audit = await import('../audit/witnesses/witnesses.service.js');
  return withServices((app) => work(app.get(audit.WitnessesService), app));
}

async function add({ operator, key, url, reason }: Required<Options>): Promise<void> {
  const { NotaryService } = await import('../sealing/notary.service.js');
  const verifierKey = await withWitnesses(async (witnesses, app) => {
    await witnesses.add(operator, key, url, reason);
    return app.get(NotaryService).verifierKey(operator);
  });
  const origins = LOG_NAMES.map((log) => originUnder(originOf(operator), log)).join(' and ');
  console.log(
    `Added. The witness must know the origins ${origins}, both with the key\n${verifierKey}`,
  );
}

async function list({ operator, json }: Partial<Options>): Promise<void> {
  const listed = await withWitnesses((witnesses) => witnesses.list(operator));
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
  for (const removed of await withWitnesses((witnesses) =>
    witnesses.remove(operator, { key, url }, reason),
  )) {
    console.log(printable(`Removed ${removed.key}.`));
  }
}
