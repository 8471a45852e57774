import type { Command } from 'commander';
import type { LogFaultsService } from '../audit/log/log-faults.service';
import { uuid } from '../platform/http/kinds';
import { printable } from '../platform/printable';
import { checked, reasonOption } from './options';

export function addLog(program: Command): void {
  const log = program.command('log').description('see to what the sealer has refused');
  log
    .command('faults')
    .description('list stopped logs, and refused rounds and entries that nobody has acknowledged')
    .action(async () => {
      const faults = await withFaults((service) => service.list());
      if (faults.length === 0) console.log('There are no faults.');
      for (const { operatorId, id, detail } of faults) {
        console.log(printable([operatorId, id ?? 'the whole log', detail].join('  ')));
      }
    });
  log
    .command('acknowledge')
    .description('end the alarm for a refused round or entry, which stays out of the log')
    .argument('<round>', 'its id', checked(uuid))
    .addOption(reasonOption().makeOptionMandatory())
    .action(async (roundId: string, { reason }: { reason: string }) => {
      const { isRound } = await withFaults((service) => service.acknowledge(roundId, reason));
      console.log(`The refusal of ${isRound ? 'round' : 'entry'} ${roundId} is acknowledged.`);
    });
}

async function withFaults<T>(work: (faults: LogFaultsService) => Promise<T>): Promise<T> {
  const { withServices } = await import('../server/context.js');
  const audit = await import('../audit/log/log-faults.service.js');
  return withServices((app) => work(app.get(audit.LogFaultsService)));
}
