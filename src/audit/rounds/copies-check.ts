import { isDeepStrictEqual } from 'node:util';
import { differs, type RoundRecord } from '../../evidence';
import { wagerTotalsOf } from '../../game/engine';
import { linesOf, packPlayers, packWagers, type RoundRow, unpackPlayers } from '../../rounds';

/** Reports, searches and SQL read what repeats the record. This says where that no longer agrees. */
export function faultsInCopies(
  row: RoundRow,
  record: RoundRecord,
  listedUnder: string[],
): string[] {
  const totals = wagerTotalsOf(record.events);
  return [
    ...(['staked', 'paid'] as const)
      .filter((total) => row[total] !== totals[total])
      .map((total) => differs('ledger', `rounds.${total}`, totals[total], row[total]).message),
    ...record.players
      .filter(({ playerId }) => !listedUnder.includes(playerId))
      .map(({ playerId }) => `player_rounds does not list it for ${JSON.stringify(playerId)}`),
    ...(isDeepStrictEqual(packPlayers(unpackPlayers(row.players)), row.players)
      ? []
      : ['rounds.players is not as a server writes it']),
    ...(isDeepStrictEqual(packWagers(record), row.wagers)
      ? []
      : ['rounds.wagers is not what the events give']),
    // A word given twice would be read one way here, and another by the view.
    ...(linesOf(record.events) === row.events
      ? []
      : ['rounds.events is not as a server writes it']),
  ];
}
