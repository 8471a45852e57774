import type { Command } from 'commander';

export function addMigrate(program: Command): void {
  program
    .command('migrate')
    .description('bring the database up to date')
    .option('--grant <role>', 'let this database role run servers, but not alter history')
    .action(async ({ grant }: { grant?: string }) => {
      const { withServices } = await import('../server/context.js');
      const { grantServing } = await import('../platform/database/grants.js');
      await withServices(async (_, { database, migrated }) => {
        console.log(
          migrated.length > 0 ? `Ran ${migrated.join(', ')}.` : 'The database is up to date.',
        );
        if (grant === undefined) return;
        await grantServing(database, grant);
        console.log(`The role ${grant} may run servers.`);
      });
    });
}
