import type { INestApplicationContext } from '@nestjs/common';
import { PLAY_MONEY, UsageError } from '../infra/common';
import { byHost, CurrenciesService, DEMO_OPERATOR } from '../operators';
import { ConnectionsService } from '../wallet';
import { DemoService } from './demo.service';

export interface TestWallet {
  url: string;
  currency: string;
  secret?: string;
}

/**
 * Connects a sandbox's demo to a casino's test wallet. Play money never goes to such a wallet, so each demo
 * table gets a copy in the wallet's currency. A wallet that is connected already keeps its secret.
 */
export async function connectTestWallet(
  app: INestApplicationContext,
  { url, currency, secret }: TestWallet,
): Promise<{ secret: string; tableIds: string[] }> {
  if (currency === PLAY_MONEY)
    throw new UsageError(`${PLAY_MONEY} never uses an operator's wallet. Name a real currency.`);
  await app.get(CurrenciesService).check(DEMO_OPERATOR, currency);
  const tables = app.get(DemoService).demoTables.map((table) => ({
    ...table,
    id: `${table.id}-${currency.toLowerCase()}`,
    currency,
  }));
  const connections = app.get(ConnectionsService);
  const known = await connections.getConnectedEndpoint(DEMO_OPERATOR).catch(() => undefined);
  const isKept = known?.url === url && known.secret === (secret ?? known.secret);
  const inUse = isKept
    ? known.secret
    : await connections.connect(byHost(DEMO_OPERATOR), url, { secret });
  await app.get(DemoService).createTables(tables);
  return { secret: inUse, tableIds: tables.map(({ id }) => id) };
}
