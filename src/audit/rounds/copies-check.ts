import { isDeepStrictEqual } from 'node:util';
import { differs, type RoundRecord } from '../../evidence';
import { wagerTotalsOf } from '../../game/engine';
import {
  linesOf,
  packPlayers,
  packWagers,
  type RoundRow,
  unpackPlayers,
  withoutBonus,
} from '../../rounds';

/** Reports, searches and SQL views read columns that repeat the record. This lists the columns that differ from the record. */
export function faultsInCopies(row: RoundRow, record: RoundRecord, listedUnder: string[]) {
  const totals = wagerTotalsOf(record.events);
  const faults: string[] = [];
  for (const total of ['staked', 'paid'] as const)
    if (row[total] !== totals[total])
      faults.push(differs('ledger', `rounds.${total}`, totals[total], row[total]).message);
  for (const { playerId } of record.players)
    if (!listedUnder.includes(playerId))
      faults.push(`player_rounds does not list it for ${JSON.stringify(playerId)}`);
  if (!isDeepStrictEqual(packPlayers(unpackPlayers(row.players)), row.players))
    faults.push('rounds.players is not as a server writes it');
  if (!isDeepStrictEqual(packWagers(record), withoutBonus(row.wagers)))
    faults.push('rounds.wagers is not what the events give');
  // If a line repeats a field, the server and the view `round_events` would read different values.
  if (linesOf(record.events) !== row.events)
    faults.push('rounds.events is not as a server writes it');
  return faults;
}
