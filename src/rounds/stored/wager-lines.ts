import { wagerLinesOf } from '../../game/engine';
import { sql, verbatim } from '../../infra/db';
import type { PackedWager } from './round.entity';
import type { StoredRound } from './stored-round';

/** The lines of an ended round. They follow from its events, and are no part of its hashed record. */
export const packWagers = ({
  events,
  players,
}: Pick<StoredRound, 'events' | 'players'>): PackedWager[] =>
  wagerLinesOf(events).map(({ seat, wager, staked, paid }) => [
    players.find(({ seats }) => seats.includes(seat))?.playerId ?? '',
    seat,
    wager,
    staked,
    paid,
  ]);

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
         ${amountAt(3)} AS staked, ${amountAt(4)} AS paid
  FROM jsonb_array_elements(CASE WHEN jsonb_typeof(r.wagers) = 'array' AND r.wagers <> '[]' THEN r.wagers ELSE '[null]' END)
       WITH ORDINALITY lines (line, position))`;
