#!/usr/bin/env node
import 'reflect-metadata';
import { Command, CommanderError } from 'commander';
import { UnreadableValue } from '../platform/database/faults';
import { packageVersion } from '../platform/package-root';
import { Refusal } from '../platform/refusal';
import { UsageError } from '../platform/usage-error';
import { addAnalyze } from './analyze';
import { addAudit } from './audit';
import { addIntegrity } from './integrity';
import { addKeys } from './keys';
import { addLog } from './log';
import { addMigrate } from './migrate';
import { addRecover } from './recover';
import { addRng } from './rng';
import { addSecret } from './secret';
import { addServe } from './serve';
import { addSimulate } from './simulate';
import { addVerify } from './verify';
import { addWallet } from './wallet';
import { addWitness } from './witness';

const program = new Command('ventuno')
  .description('A blackjack game server')
  .version(packageVersion())
  .exitOverride();

for (const add of [
  addServe,
  addMigrate,
  addKeys,
  addWallet,
  addSecret,
  addRecover,
  addLog,
  addWitness,
  addVerify,
  addAudit,
  addIntegrity,
  addAnalyze,
  addSimulate,
  addRng,
])
  add(program);

program.parseAsync().catch((error: unknown) => {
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
