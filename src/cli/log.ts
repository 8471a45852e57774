import type { Command } from 'commander';
import { printable } from '../infra/common';
import { uuid } from '../infra/validation';
import { LogFaultsService } from '../ops';
import { withService } from '../server';
import { checked, reasonOption } from './options';

export function addCommand(program: Command): void {
  const log = program.command('log').description('list and acknowledge faults in the sealed logs');
  log
    .command('faults')
    .description('list stopped logs, and refused rounds and entries that nobody has acknowledged')
    .action(async () => {
      const faults = await withService(LogFaultsService, (service) => service.list());
      if (faults.length === 0) console.log('There are no faults.');
      for (const { operatorId, id, detail } of faults) {
        console.log(printable([operatorId, id ?? 'the whole log', detail].join('  ')));
      }
    });
  log
    .command('acknowledge')
    .description('end the alarm for a refused round or entry, which stays out of the log')
    .argument('<round>', 'the id of the round or entry', checked(uuid))
    .addOption(reasonOption().makeOptionMandatory())
    .action(async (roundId: string, { reason }: { reason: string }) => {
      const { isRound } = await withService(LogFaultsService, (service) =>
        service.acknowledge(roundId, reason),
      );
      console.log(`The refusal of ${isRound ? 'round' : 'entry'} ${roundId} is acknowledged.`);
    });
}
