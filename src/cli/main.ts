#!/usr/bin/env node
import 'reflect-metadata';
import { Command, CommanderError } from 'commander';
import { packageVersion, Refusal, UnreadableValue, UsageError } from '../infra/common';

/** Only the command that is named is loaded, because the server's code takes half a second to load. */
const COMMANDS = {
  serve: () => import('./serve.js'),
  sandbox: () => import('./sandbox.js'),
  migrate: () => import('./migrate.js'),
  keys: () => import('./keys.js'),
  partners: () => import('./partners.js'),
  wallet: () => import('./wallet.js'),
  secret: () => import('./secret.js'),
  recover: () => import('./recover.js'),
  log: () => import('./log.js'),
  witness: () => import('./witness.js'),
  verify: () => import('./verify.js'),
  audit: () => import('./audit.js'),
  integrity: () => import('./integrity.js'),
  analyze: () => import('./analyze.js'),
  simulate: () => import('./simulate.js'),
  rng: () => import('./rng.js'),
};

async function main(): Promise<void> {
  const program = new Command('ventuno')
    .description('A blackjack game server')
    .version(packageVersion())
    .exitOverride();
  const all = Object.entries(COMMANDS);
  const [, , first = ''] = process.argv;
  const named = all.filter(([name]) => name === first);
  const needsAll = named.length === 0 && !['--version', '-V'].includes(first);
  for (const [, load] of needsAll ? all : named) (await load()).addCommand(program);
  await program.parseAsync();
}

main().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : 2);
  if (!(
    error instanceof UsageError ||
    error instanceof Refusal ||
    error instanceof UnreadableValue
  ))
    throw error;
  console.error(error.message);
  process.exit(2);
});
