import { type Command, InvalidArgumentError } from 'commander';
import type { Connections } from '../wallet/external/connections';
import { operatorOption, reasonOption } from './options';

export function addWallet(program: Command): void {
  const wallet = program.command('wallet').description("manage an operator's own wallet");
  wallet
    .command('connect')
    .description(
      "move the operator's real-money play to its own wallet, and print a new signing secret",
    )
    .addOption(operatorOption().makeOptionMandatory())
    .requiredOption('--url <url>', "the base of the wallet's four routes", walletUrl)
    .option('--moved', 'it is the connected wallet at a new address: calls still owed follow it')
    .addOption(reasonOption())
    .action(connect);
  wallet
    .command('disconnect')
    .description('return new rounds to the built-in wallet; calls still owed are still delivered')
    .addOption(operatorOption().makeOptionMandatory())
    .addOption(reasonOption())
    .action(async ({ operator, reason }: { operator: string; reason?: string }) => {
      await withConnections((connections) => connections.disconnect(operator, reason));
      console.log(`New rounds of ${operator} use the built-in wallet.`);
    });
}

function walletUrl(text: string): string {
  const url = URL.parse(text);
  if (
    !url ||
    !/^https?:$/.test(url.protocol) ||
    url.username ||
    url.password ||
    /[?#]/.test(text)
  ) {
    throw new InvalidArgumentError(
      'It must be an http or https URL with no credentials, query or fragment.',
    );
  }
  return url.href.replace(/\/+$/, '');
}

async function withConnections<T>(work: (connections: Connections) => Promise<T>): Promise<T> {
  const { withServices } = await import('../server/context.js');
  const external = await import('../wallet/external/connections.js');
  return withServices((app) => work(app.get(external.Connections)));
}

async function connect(options: {
  operator: string;
  url: string;
  moved?: true;
  reason?: string;
}): Promise<void> {
  const { operator, url } = options;
  console.log(await withConnections((connections) => connections.connect(operator, url, options)));
  if (!/^https:|^http:\/\/(localhost|127\.[\d.]+|\[::1\])(:|\/|$)/.test(url)) {
    console.error('Replies are not signed, so use plain http only on a network that you trust.');
  }
}
