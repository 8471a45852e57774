import { type Command, InvalidArgumentError } from 'commander';
import { printable } from '../infra/common';
import { keyName, time } from '../infra/validation';
import { type Revoked, type Scope, SCOPES } from '../operators';
import { checked } from './options';

export const withKeyOptions = (command: Command): Command =>
  command
    .option('--scopes <list>', `a comma-separated list of: ${SCOPES.join(', ')}`, scopesIn)
    .option('--name <text>', 'who or what holds the key, for the audit', checked(keyName))
    .option('--expires <time>', 'when the key stops working', checked(time));

function scopesIn(text: string): Scope[] {
  return text.split(',').map((given) => {
    const scope = SCOPES.find((known) => known === given.trim());
    if (scope) return scope;
    throw new InvalidArgumentError(
      `"${given}" is not a scope. The scopes are ${SCOPES.join(', ')}.`,
    );
  });
}

export function printEnded({
  revokedKeys,
  endedSessionIds,
  deletedWebhookIds,
}: Omit<Revoked, 'key'>): void {
  for (const made of revokedKeys)
    console.log(printable(`Also revoked the key ${made.id}  ${made.name ?? ''}`.trimEnd()));
  for (const sessionId of endedSessionIds) console.log(`Ended the session ${sessionId}`);
  for (const webhookId of deletedWebhookIds) console.log(`Deleted the webhook ${webhookId}`);
}
