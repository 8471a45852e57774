import { type Command, Option } from 'commander';
import { UsageError } from '../infra/common';
import { slug } from '../infra/validation';
import {
  DEMO_OPERATOR,
  KeysService,
  OperatorsService,
  partnerAccountOf,
  type Scope,
  SCOPES,
} from '../operators';
import { PartnersService } from '../partners';
import { withService } from '../server';
import { printEnded, withKeyOptions } from './key-options';
import { checked, operatorOption, reasonOption } from './options';

interface CreateOptions {
  scopes?: Scope[];
  name?: string;
  expires?: string;
}

interface AssignOptions {
  operator: string;
  reason?: string;
  keepIssued?: true;
}

const partnerName = checked(slug('aggregator'));

export function addCommand(program: Command): void {
  const partners = program
    .command('partners')
    .description('manage partners, who run operators through the API');
  const create = partners
    .command('create')
    .description('print a new partner key with every scope, creating the partner if needed')
    .argument('<name>', 'the partner', partnerName);
  withKeyOptions(create).action(createKey);
  partners
    .command('list')
    .description('list partners and their operators; "ventuno keys" lists and revokes their keys')
    .option('--json', 'print them as JSON')
    .action(list);
  withAssignOptions(partners.command('assign'))
    .description('give an operator to a partner, and end any other partner’s access')
    .argument('<name>', 'the partner', partnerName)
    .action(assign);
  withAssignOptions(partners.command('unassign'))
    .description('end a partner’s access to an operator')
    .action((options: AssignOptions) => assign(null, options));
}

const withAssignOptions = (command: Command) =>
  command
    .addOption(operatorOption().makeOptionMandatory())
    .addOption(
      new Option(
        '--keep-issued',
        'keep the sessions, keys and webhooks that the former partner created',
      ),
    )
    .addOption(reasonOption());

async function createKey(partnerId: string, options: CreateOptions): Promise<void> {
  const { name = `Partner ${partnerId}`, scopes = [...SCOPES], expires: expiresAt } = options;
  const asked = { name, scopes, expiresAt, partnerId };
  console.log(
    await withService(KeysService, (keys) => keys.create(partnerAccountOf(partnerId), asked)),
  );
}

async function list({ json }: { json?: true }): Promise<void> {
  const listed = await withService(KeysService, async (keys, app) => {
    const operators = await app.get(OperatorsService).getAll();
    const ids = new Set((await keys.list()).flatMap(({ partnerId }) => partnerId ?? []));
    return [...ids].sort().map((id) => ({
      id,
      operatorIds: operators
        .filter(({ partnerId }) => partnerId === id)
        .map((operator) => operator.id),
    }));
  });
  const lines = listed.map(({ id, operatorIds }) => `${id}  ${operatorIds.join(', ')}`.trimEnd());
  console.log(
    json ? JSON.stringify(listed, null, 2) : lines.join('\n') || 'There are no partners.',
  );
}

async function assign(partnerId: string | null, { operator, ...revocation }: AssignOptions) {
  if (operator === DEMO_OPERATOR) throw new UsageError('The demo cannot belong to a partner.');
  const { refusedKeys, ...ended } = await withService(PartnersService, (partners) =>
    partners.assign(operator, partnerId, revocation),
  );
  console.log(`${operator} now belongs to ${partnerId ?? 'no partner'}.`);
  printEnded(ended);
  for (const { id } of refusedKeys)
    console.error(`The key ${id} stays revoked at ${operator}. Make the partner a new key.`);
}
