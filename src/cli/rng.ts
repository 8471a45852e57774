import type { Command } from 'commander';

export function addRng(program: Command): void {
  program.command('rng');
}
