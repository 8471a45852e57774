import type { Command } from 'commander';
import { distribute, grantServing } from '../infra/db';
import { withServices } from '../server';

export function addCommand(program: Command): void {
  program
    .command('migrate')
    .description('bring the database up to date')
    .option('--grant <role>', 'let this database role run servers, but not alter history')
    .option('--distribute', 'shard the database by operator, on Citus')
    .action(async ({ grant, ...flags }: { grant?: string; distribute?: true }) => {
      await withServices(async (_, { database, migrated }) => {
        console.log(
          migrated.length > 0 ? `Ran ${migrated.join(', ')}.` : 'The database is up to date.',
        );
        if (flags.distribute) {
          const { length } = await distribute(database);
          console.log(
            length > 0 ? `Distributed ${length} tables by operator.` : 'It is already distributed.',
          );
        }
        if (grant === undefined) return;
        await grantServing(database, grant);
        console.log(`The role ${grant} may run servers.`);
      });
    });
}
