import { type FreeChip, freeChipsIn } from '../../game/engine';
import { byLowestSeat } from '../../game/fairness';
import type { Reader } from '../../infra/db';
import { mapPage, type Page, toDto } from '../../infra/http';
import { playerIn, type RoundRow, totalsOfPlayer, unpack } from '../../rounds';
import { sumOwedByRound } from '../../wallet';
import { RoundSummary } from './search.dto';

/** With a `playerId`, each summary also has that player's own totals. */
export async function summarizeRounds(
  reader: Reader,
  operatorId: string,
  page: Page<RoundRow>,
  playerId: string | undefined,
): Promise<Page<RoundSummary>> {
  const owed = await sumOwedByRound(reader, operatorId, page.items);
  const owedToPlayer =
    playerId && owed.size > 0
      ? await sumOwedByRound(reader, operatorId, page.items, playerId)
      : null;
  return mapPage(page, (row) => {
    const round = unpack(row);
    const player = playerId ? playerIn(round, playerId) : undefined;
    const own = player && totalsOfPlayer(round, player);
    const chips = freeChipsIn(round.events);
    return toDto(RoundSummary, {
      ...row,
      playerIds: round.players.toSorted(byLowestSeat).map((each) => each.playerId),
      playerStaked: own?.staked,
      playerPaid: own?.paid,
      owed: owed.get(row.id) ?? 0,
      playerOwed: player && (owedToPlayer?.get(row.id) ?? 0),
      freeChipValue: sumChips(chips),
      playerFreeChipValue:
        player && sumChips(chips.filter(({ seat }) => player.seats.includes(seat))),
    });
  });
}

/** An edited event may hold any text as its amount. */
const sumChips = (chips: FreeChip[]): number =>
  chips.reduce((sum, { amount }) => sum + (Number.isSafeInteger(amount) ? amount : 0), 0);
