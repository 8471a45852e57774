import { type Command, Option } from 'commander';
import type { KeyRole } from '../access/caller';
import { hashOf, PREFIXES } from '../access/credentials';
import type { KeysService } from '../access/keys.service';
import { uuid } from '../platform/http/kinds';
import { UsageError } from '../platform/usage-error';
import { operatorOption, reasonOption } from './options';

export function addKeys(program: Command): void {
  const keys = program.command('keys').description('manage operator and auditor keys');
  keys
    .command('create')
    .description('print a new key, creating the operator if needed')
    .addOption(operatorOption().makeOptionMandatory())
    .addOption(
      new Option('--role <role>', 'what it may do')
        .choices(['operator', 'auditor'])
        .makeOptionMandatory(),
    )
    .action(create);
  keys
    .command('list')
    .description('list keys by id; the keys themselves are not stored')
    .addOption(operatorOption())
    .option('--json', 'print them as JSON')
    .action(list);
  keys
    .command('revoke')
    .description('stop a key from working, at once and for good')
    .argument('<key>', 'the key or its id')
    .addOption(reasonOption())
    .action(revoke);
}

async function withKeys<T>(work: (keys: KeysService) => Promise<T>): Promise<T> {
  const { withServices } = await import('../server/context.js');
  const access = await import('../access/keys.service.js');
  return withServices((app) => work(app.get(access.KeysService)));
}

async function create({ operator, role }: { operator: string; role: KeyRole }): Promise<void> {
  const { DEMO_OPERATOR } = await import('../access/operator.entity.js');
  if (operator === DEMO_OPERATOR)
    throw new UsageError(`The name "${operator}" is reserved: choose another.`);
  await withKeys(async (keys) => {
    const known = new Set((await keys.list()).map(({ operatorId }) => operatorId));
    console.log(await keys.create(operator, role));
    if (known.has(operator)) return;
    const others =
      known.size > 0 ? ` The others include ${[...known].slice(0, 10).join(', ')}.` : '';
    console.error(`Created the new operator "${operator}".${others}`);
  });
}

async function list({ operator, json }: { operator?: string; json?: true }): Promise<void> {
  const listed = await withKeys((keys) => keys.list(operator));
  if (json) {
    console.log(JSON.stringify(listed, null, 2));
    return;
  }
  for (const { id, operatorId, role, createdAt, revokedAt } of listed) {
    const state = revokedAt ? `revoked ${revokedAt}` : 'in force';
    console.log([id, operatorId, role.padEnd(8), `created ${createdAt}`, state].join('  '));
  }
}

async function revoke(key: string, { reason }: { reason?: string }): Promise<void> {
  if (!key.startsWith(PREFIXES.key) && !uuid.holds(key)) {
    throw new UsageError('Give the key itself, or its id from "ventuno keys list".');
  }
  const which = uuid.holds(key) ? { id: key } : { hash: hashOf(key) };
  const { id, role, operatorId } = await withKeys((keys) => keys.revoke(which, reason));
  console.log(`The ${role} key ${id} of ${operatorId} is revoked.`);
}
