import { wagerLinesOf } from '../../game/engine';
import { sql, verbatim } from '../../infra/db';
import type { PackedWager } from './round.entity';
import type { StoredRound } from './stored-round';

/**
 * The lines of an ended round. They follow from its events, and are no part of its hashed record.
 * A wallet tells the bonus money of a debit, and not of a wager, so a player's first line holds all of it.
 */
export function packWagers(
  { events, players }: Pick<StoredRound, 'events' | 'players'>,
  bonusStakedBy: (playerId: string) => number = () => 0,
): PackedWager[] {
  const listed = new Set<string>();
  return wagerLinesOf(events).map(({ seat, wager, staked, paid }) => {
    const playerId = players.find(({ seats }) => seats.includes(seat))?.playerId ?? '';
    const bonusStaked = listed.has(playerId) ? 0 : bonusStakedBy(playerId);
    listed.add(playerId);
    return bonusStaked > 0
      ? [playerId, seat, wager, staked, paid, bonusStaked]
      : [playerId, seat, wager, staked, paid];
  });
}

/** The part of stored lines that follows from the events. An edit may have left any JSON in their place. */
export const withoutBonus = (lines: PackedWager[] | null): unknown =>
  Array.isArray(lines)
    ? lines.map((line) => (Array.isArray(line) ? line.slice(0, 5) : line))
    : lines;

const amountAt = (index: number) =>
  verbatim(
    `CASE WHEN jsonb_typeof(line -> ${index}) = 'number' THEN (line -> ${index})::numeric ELSE 0 END`,
  );

/**
 * The lines of the round `r`, as a subquery whose `position` counts from 1. A round that was edited
 * to have no readable line gives one of no money, so that the round is still counted.
 */
export const WAGER_LINES = sql`(
  SELECT position, coalesce(line ->> 0, '') COLLATE "C" AS player_id, coalesce(line ->> 2, 'main') COLLATE "C" AS wager,
         ${amountAt(3)} AS staked, ${amountAt(4)} AS paid, ${amountAt(5)} AS bonus_staked
  FROM jsonb_array_elements(CASE WHEN jsonb_typeof(r.wagers) = 'array' AND r.wagers <> '[]' THEN r.wagers ELSE '[null]' END)
       WITH ORDINALITY lines (line, position))`;
