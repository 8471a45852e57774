import type { Command } from 'commander';
import { UsageError } from '../infra/common';
import { Settings } from '../infra/config';
import { currency } from '../infra/validation';
import { connectTestWallet, type TestWallet } from '../server';
import { baseUrl, checked, insecureOption, requireSecureUrl } from './options';
import { demoGuide, runServer } from './run-server';
import { givenSecret, SECRET_VARIABLE, secretFromEnvOption } from './wallet-secret';

interface Options {
  walletUrl?: string;
  currency?: string;
  secretFromEnv?: true;
  insecure?: true;
}

export function addCommand(program: Command): void {
  program
    .command('sandbox')
    .description('serve the demo with chosen cards, on a database that can never hold real play')
    .option('--wallet-url <url>', "connect a casino's test wallet at this base URL", baseUrl)
    .option('--currency <code>', "the test wallet's currency (default: EUR)", checked(currency))
    .addOption(secretFromEnvOption())
    .addOption(insecureOption())
    .addHelpText(
      'after',
      '\nThe settings are those of serve. The default data folder is .ventuno-sandbox.',
    )
    .action(serve);
}

function testWalletIn({ walletUrl: url, ...given }: Options): TestWallet | undefined {
  if (url) {
    requireSecureUrl({ url, insecure: given.insecure });
    return { url, currency: given.currency ?? 'EUR', secret: given.secretFromEnv && givenSecret() };
  }
  if (Object.keys(given).length === 0) return undefined;
  throw new UsageError('--currency, --secret-from-env and --insecure need --wallet-url.');
}

function serve(options: Options): Promise<void> {
  const wallet = testWalletIn(options);
  const settings = new Settings(process.env, { isSandbox: true });
  return runServer(settings, async (keys, { app }) => {
    const url = settings.publicUrl;
    const welcome = `
Ventuno is serving a SANDBOX. Its cards can be chosen, so it is never for real play.
${demoGuide(url, keys)}  curl -s ${url}/sandbox/next-shoe -H "Authorization: Bearer $TOKEN" -H 'Content-Type: application/json' -d '{"scenario":"split_aces"}'
`;
    if (!wallet) return welcome;
    const { secret, tableIds } = await connectTestWallet(app, wallet);
    const session = JSON.stringify({ playerId: 'p-17', tableId: tableIds[0] });
    return `${welcome}
  Test wallet   ${wallet.url}
  Its secret    ${wallet.secret ? `as in ${SECRET_VARIABLE}` : secret}
  Its tables    ${tableIds.join(', ')}

  curl -s ${url}/sessions -H 'Authorization: Bearer ${keys.operator}' -H 'Content-Type: application/json' -d '${session}'
`;
  });
}
