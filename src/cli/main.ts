#!/usr/bin/env node
import 'reflect-metadata';
import { Command, CommanderError } from 'commander';
import { UsageError } from '../platform/usage-error';
import { addAnalyze } from './analyze';
import { addRng } from './rng';
import { addSimulate } from './simulate';
import { addVerify } from './verify';

const program = new Command('ventuno').description('A blackjack game server').exitOverride();

for (const add of [addVerify, addAnalyze, addSimulate, addRng]) add(program);

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : 2);
  if (!(error instanceof UsageError)) throw error;
  console.error(error.message);
  process.exit(2);
});
