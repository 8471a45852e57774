import { randomUUID } from 'node:crypto';
import type { Command } from 'commander';
import { UsageError } from '../infra/common';
import type { Endpoint } from '../infra/http';
import { currency, playerId, reference, slug } from '../infra/validation';
import { byHost } from '../operators';
import { withService } from '../server';
import { checkWallet, ConnectionsService, WalletsService } from '../wallet';
import {
  baseUrl,
  checked,
  insecureOption,
  operatorOption,
  reasonOption,
  requireSecureUrl,
} from './options';
import { givenSecret, SECRET_VARIABLE, secretFromEnvOption } from './wallet-secret';

const REFERENCE_VARIABLE = 'VENTUNO_WALLET_REFERENCE';
const EXPIRED_VARIABLE = 'VENTUNO_WALLET_EXPIRED_REFERENCE';

interface ConnectOptions {
  operator: string;
  url: string;
  moved?: true;
  insecure?: true;
  secretFromEnv?: true;
  reason?: string;
}

interface CheckOptions {
  operator?: string;
  url?: string;
  insecure?: true;
  secret?: string;
  player: string;
  currency: string;
  brand?: string;
  freeChips?: true;
}

export function addCommand(program: Command): void {
  const wallet = program.command('wallet').description("manage an operator's own wallet");
  wallet
    .command('connect')
    .description(
      "move the operator's real-money play to its own wallet, and print a new signing secret",
    )
    .addOption(operatorOption().makeOptionMandatory())
    .requiredOption('--url <url>', "the wallet's base URL", baseUrl)
    .option('--moved', 'the same wallet has a new URL, so send its undelivered calls there')
    .addOption(secretFromEnvOption())
    .addOption(insecureOption())
    .addOption(reasonOption())
    .action(connect);
  wallet
    .command('disconnect')
    .description('return new rounds to the built-in wallet; calls still owed are still delivered')
    .addOption(operatorOption().makeOptionMandatory())
    .addOption(reasonOption())
    .action(async ({ operator, reason }: { operator: string; reason?: string }) => {
      await withService(ConnectionsService, (connections) =>
        connections.disconnect(byHost(operator), reason),
      );
      console.log(`New rounds of ${operator} use the built-in wallet.`);
    });
  wallet
    .command('check')
    .description('test that a wallet follows the protocol')
    .addOption(operatorOption().conflicts(['url', 'secret', 'brand']))
    .option('--url <url>', 'check the wallet at this URL, without using the database', baseUrl)
    .addOption(insecureOption())
    .option('--secret <secret>', `the secret for --url (default: ${SECRET_VARIABLE})`)
    .requiredOption(
      '--player <id>',
      'a test player who has money and is not playing',
      checked(playerId),
    )
    .option('--currency <code>', "the currency of the player's funds", checked(currency), 'EUR')
    .option(
      '--brand <name>',
      'the operatorId in calls to --url (default: check)',
      checked(slug('acme')),
    )
    .option('--free-chips', 'fail if the wallet cannot take free chips')
    .addHelpText(
      'after',
      `\nIf the wallet needs a session's reference, put it in ${REFERENCE_VARIABLE}. To test an ended session too, put its reference in ${EXPIRED_VARIABLE}.`,
    )
    .action(check);
}

async function connect(given: ConnectOptions): Promise<void> {
  const { operator, url, insecure, secretFromEnv, ...more } = given;
  requireSecureUrl({ url, insecure });
  const options = { ...more, secret: secretFromEnv && givenSecret() };
  const [secret, hidden] = await withService(ConnectionsService, async (connections, app) => {
    const balances = await app.get(WalletsService).realBalances(operator);
    return [await connections.connect(byHost(operator), url, options), balances] as const;
  });
  if (secretFromEnv) console.error(`Calls to ${url} are signed with ${SECRET_VARIABLE}.`);
  else console.log(secret);
  for (const { currency, players, total } of hidden) {
    console.error(
      `Built-in balances of ${total} ${currency} in minor units (players: ${players}) cannot be played or withdrawn until "ventuno wallet disconnect".`,
    );
  }
}

async function endpointFor({ operator, url, insecure, secret }: CheckOptions): Promise<Endpoint> {
  if (url) {
    requireSecureUrl({ url, insecure });
    return { url, secret: givenSecret(secret) };
  }
  if (operator)
    return withService(ConnectionsService, (connections) =>
      connections.getConnectedEndpoint(operator),
    );
  throw new UsageError('Name the wallet with --operator, or with --url and its secret.');
}

/** A reference is a secret, and other users can read a command's arguments. So it comes from the environment. */
function referenceIn(variable: string): string | undefined {
  const given = process.env[variable] || undefined;
  if (given === undefined || reference.holds(given)) return given;
  throw new UsageError(`${variable} must be ${reference.expected}.`);
}

async function check(options: CheckOptions): Promise<void> {
  const endpoint = await endpointFor(options);
  // An interrupt waits for the case under way, so that its money is put back.
  const interrupt = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => interrupt.abort());

  const account = {
    playerId: options.player,
    currency: options.currency,
    operatorId: options.operator ?? options.brand ?? 'check',
    sessionId: randomUUID(),
    gameId: 'six-deck',
    tableId: 'check',
    reference: referenceIn(REFERENCE_VARIABLE),
  };
  const { passed, summary } = await checkWallet(endpoint, account, {
    expiredReference: referenceIn(EXPIRED_VARIABLE),
    freeChips: options.freeChips,
    signal: interrupt.signal,
    report({ name, fault, isOptional, notes }) {
      console.log(fault ? `${isOptional ? 'no  ' : 'FAIL'}  ${name}: ${fault}` : `ok    ${name}`);
      for (const note of notes) console.log(`note  ${note}`);
    },
  });
  if (!referenceIn(EXPIRED_VARIABLE))
    console.log(`note  ended sessions were not tried: set ${EXPIRED_VARIABLE}`);
  console.log(`\n${summary}`);
  if (!passed) process.exitCode = 1;
}
