import { type Command, Option } from 'commander';
import { UsageError } from '../infra/common';
import { uuid } from '../infra/validation';
import {
  DEMO_OPERATOR,
  hashOf,
  isPartnerCopy,
  KeysService,
  OperatorsService,
  PREFIXES,
  RevocationsService,
  ROLE_SCOPES,
  type Scope,
  viewOfKey,
} from '../operators';
import { withService, withServices } from '../server';
import { printEnded, withKeyOptions } from './key-options';
import { operatorOption, reasonOption } from './options';

export function addCommand(program: Command): void {
  const keys = program
    .command('keys')
    .description('manage the keys of operators, auditors and partners');
  const creating = keys
    .command('create')
    .description('print a new key, creating the operator if needed')
    .addOption(operatorOption().makeOptionMandatory())
    .addOption(
      new Option(
        '--role <role>',
        'a shorthand for scopes: auditor is read, and operator is every scope except keys and operators',
      ).choices(Object.keys(ROLE_SCOPES)),
    );
  withKeyOptions(creating).action(create);
  keys
    .command('list')
    .description('list keys by id; the keys themselves are not stored')
    .addOption(operatorOption())
    .option('--json', 'print them as JSON')
    .action(list);
  keys
    .command('revoke')
    .description('revoke a key, and the sessions, keys and webhooks that it created')
    .argument('<key>', 'the key or its id')
    .option('--keep-issued', 'keep the sessions, keys and webhooks that the key created')
    .addOption(reasonOption())
    .action(revoke);
}

interface CreateOptions {
  operator: string;
  role?: keyof typeof ROLE_SCOPES;
  scopes?: Scope[];
  name?: string;
  expires?: string;
}

async function create({ operator, role, name, expires, ...given }: CreateOptions): Promise<void> {
  const scopes = given.scopes ?? (role && ROLE_SCOPES[role]);
  if (!scopes) throw new UsageError('Say what the key may do, with --scopes or --role.');
  if (role === 'auditor' && scopes.some((scope) => scope !== 'read'))
    throw new UsageError('An auditor key has the scope read, and no other.');
  if (operator === DEMO_OPERATOR)
    throw new UsageError(`The name "${operator}" is reserved: choose another.`);
  await withService(KeysService, async (keys, app) => {
    const operators = app.get(OperatorsService);
    const known = new Set((await operators.getAll()).map(({ id }) => id));
    console.log(await keys.create(operator, { name, scopes, expiresAt: expires }));
    const { partnerId } = await operators.get(operator);
    if (partnerId)
      console.error(`The operator "${operator}" belongs to the partner "${partnerId}".`);
    if (known.has(operator)) return;
    const others =
      known.size > 0 ? ` The others include ${[...known].slice(0, 10).join(', ')}.` : '';
    console.error(`Created the new operator "${operator}".${others}`);
  });
}

async function list({ operator, json }: { operator?: string; json?: true }): Promise<void> {
  // A partner's key is listed once, and under an operator only if that operator is named.
  const listed = (await withService(KeysService, (keys) => keys.list(operator)))
    .filter((key) => operator ?? !isPartnerCopy(key))
    .map((key) => ({ ...viewOfKey(key), operatorId: key.operatorId }));
  if (json) {
    console.log(JSON.stringify(listed, null, 2));
    return;
  }
  for (const { id, operatorId, createdAt, revokedAt, expiresAt, scopes, name } of listed) {
    let state = expiresAt ? `in force until ${expiresAt}` : 'in force';
    if (expiresAt && Date.parse(expiresAt) <= Date.now()) state = `expired ${expiresAt}`;
    if (revokedAt) state = `revoked ${revokedAt}`;
    const columns = [id, operatorId, `created ${createdAt}`, state, scopes.join(), name ?? ''];
    console.log(columns.join('  ').trimEnd());
  }
}

async function revoke(key: string, options: { reason?: string; keepIssued?: true }): Promise<void> {
  if (!key.startsWith(PREFIXES.key) && !uuid.holds(key)) {
    throw new UsageError('Give the key itself, or its id from "ventuno keys list".');
  }
  const which = uuid.holds(key) ? { id: key } : { keyHash: hashOf(key) };
  const revoked = await withServices((app) => app.get(RevocationsService).revoke(which, options));
  const { id, operatorId } = revoked.key;
  console.log(`The key ${id} of ${operatorId} is revoked.`);
  printEnded(revoked);
}
