import { byLowestSeat } from '../../game/fairness';
import { toDto } from '../../infra/http';
import { playerIn, type RoundRow, totalsOfPlayer, unpack, unpackPlayers } from '../../rounds';
import { RoundSummary } from './search.dto';

/** With a `playerId`, the summary also has that player's own totals. */
export function summarizeRound(row: RoundRow, playerId: string | undefined): RoundSummary {
  const players = unpackPlayers(row.players).toSorted(byLowestSeat);
  const own = playerId ? totalsOf(row, playerId) : undefined;
  return toDto(RoundSummary, {
    ...row,
    playerIds: players.map((player) => player.playerId),
    playerStaked: own?.staked,
    playerPaid: own?.paid,
  });
}

function totalsOf(row: RoundRow, playerId: string) {
  const round = unpack(row);
  const player = playerIn(round, playerId);
  return player && totalsOfPlayer(round, player);
}
