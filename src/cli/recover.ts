import type { Command } from 'commander';
import { reasonOption } from './options';

export function addRecover(program: Command): void {
  program
    .command('recover')
    .description(
      'after restoring a backup, and before any server starts: replace unused seeds, void open rounds and hold wallet calls',
    )
    .addOption(reasonOption().default('The database was restored from a backup.'))
    .action(async ({ reason }: { reason: string }) => {
      const { withServices } = await import('../server/context.js');
      const { OperatorsService } = await import('../access/operators.service.js');
      const { RecoveryService } = await import('../audit/recovery.service.js');
      await withServices(async (app) => {
        const operators = await app.get(OperatorsService).all();
        if (operators.length === 0) {
          console.log('Nothing to recover: this database has no operators. Check DATABASE_URL.');
        }
        for (const { id } of operators) {
          const { seedsReplaced, roundsVoided, walletCallsHeld, failures } = await app
            .get(RecoveryService)
            .recover(id, reason);
          console.log(
            `${id}: seeds replaced ${seedsReplaced}, rounds voided ${roundsVoided}, wallet calls held ${walletCallsHeld}`,
          );
          for (const { roundId, cause } of failures) {
            console.error(`Round ${roundId} is still open, and must not be played on: ${cause}`);
            process.exitCode = 1;
          }
        }
      });
    });
}
