import { In, optional } from '../infra/http';
import {
  amount,
  integer,
  type Kind,
  label,
  list,
  matching,
  object,
  playerId,
  reference,
  tableId,
  webAddress,
} from '../infra/validation';
import { LANGUAGE_TAG } from '../text';
import { themeId } from '../themes';

export const locale = matching(LANGUAGE_TAG, 'a language tag such as it or nb-NO', 'it');

/** Operating systems write `nb_NO.UTF-8` for the tag `nb-NO`. */
const asTag = (text: string) =>
  text
    .trim()
    .replace(/[.@][\w@-]*$/, '')
    .replaceAll('_', '-');

const typedLocale: Kind = {
  ...locale,
  schema: { type: 'string', example: 'it' },
  holds: (value) => typeof value === 'string' && value.length < 64 && locale.holds(asTag(value)),
  normalize: asTag,
};

const guestId = matching(
  /^guest-[0-9a-f]{16}$/,
  'the playerId of a demo session',
  'guest-5c0e6f0e1d0b4b53',
);

export const lobbyUrl = webAddress('https://casino.example/lobby');
export const cashierUrl = webAddress('https://casino.example/cashier');

export class DisplayId {
  @In(label(40, 'Session'), 'The id’s name, in the player’s language.') label!: string;
  @In(label(128, 'M1A2B3C4D5E6F7G8'), 'The id.') value!: string;
}

class TableChoice {
  @In(tableId, 'The table to play at.') tableId!: string;
  @In(
    typedLocale,
    'The player’s language, such as `it`, `nb-NO` or `nb_NO`. The default is `en`.',
    optional,
  )
  locale?: string;
}

export class SeatRequest extends TableChoice {
  @In(
    guestId,
    'The `playerId` of an earlier demo session. That guest keeps their balance and open rounds.',
    optional,
  )
  playerId?: string;
}

export class NewSession extends TableChoice {
  @In(playerId, 'The operator’s pseudonym for the player. A player is created at first use.')
  playerId!: string;

  @In(
    integer(1, 7 * 86_400, 1800),
    'The session expires after this many seconds without a request. The default is 1800.',
    optional,
  )
  idleSeconds?: number;

  @In(
    integer(1, 86_400, 3600),
    'Betting pauses for a reality check this often. By default there is no reality check.',
    optional,
  )
  realityCheckSeconds?: number;

  @In(
    reference,
    'The casino’s own token. Ventuno keeps the token secret, and sends it with each call to the operator’s wallet.',
    optional,
  )
  reference?: string;

  @In(lobbyUrl, 'Where the player goes after leaving the table.', optional) lobbyUrl?: string;
  @In(cashierUrl, 'Where the player can deposit.', optional) cashierUrl?: string;

  @In(
    list(object(DisplayId), { minItems: 0, maxItems: 8 }),
    'Ids that must be on screen.',
    optional,
  )
  displayIds?: DisplayId[];

  @In(
    amount,
    'The largest first bet on a seat in this session, including side bets. The table’s `maxBet` also applies.',
    optional,
  )
  maxBet?: number;

  @In(themeId, 'A theme in place of the table’s theme. `none` gives the built-in look.', optional)
  themeId?: string;
}
