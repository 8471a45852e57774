import { In, optional } from '../platform/http/fields';
import { integer, matching, playerId, tableId } from '../platform/http/kinds';

export const locale = matching(
  /^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}$/,
  'a language tag such as it or nb-NO',
  'it',
);

export class SeatRequest {
  @In(tableId, 'The table to play at.') tableId!: string;
  @In(locale, 'The player’s language; `en` by default.', optional) locale?: string;
}

export class NewSession extends SeatRequest {
  @In(playerId, 'The operator’s pseudonym for the player, who exists from first use.')
  playerId!: string;

  @In(
    integer(1, 7 * 86_400, 1800),
    'It expires after this long without a request; 1800 by default.',
    optional,
  )
  idleSeconds?: number;

  @In(
    integer(1, 86_400, 3600),
    'Pauses betting for a reality check this often; never by default.',
    optional,
  )
  realityCheckSeconds?: number;
}
