import { isDeepStrictEqual } from 'node:util';
import { builtInGame, changedRules, type Game } from '../game/engine';
import { refusalOf } from '../infra/common';
import { paceUnder, type Policy } from '../operators';
import { NONE } from '../themes';
import { changesToFixed, changesToRules } from './fixed-fields';
import type { TableConfig } from './table-version.entity';
import { applyPolicy, viewOfTable } from './table-view';
import { type NewTable, SETTINGS, type TableSetup, type TableView } from './table.dto';
import type { GameTable } from './table.entity';
import { termsFor } from './terms';

export type ConfiguredTable = GameTable & TableConfig;

export const unlessNone = (value: string | null = null) => (value === NONE ? null : value);

/** How a table is presented. A field that was not asked for gets its default. */
export const lookFor = (game: Pick<Game, 'id' | 'name'>, asked: Partial<NewTable>) => ({
  chips: asked.chips ?? null,
  settings: asked.settings ?? SETTINGS,
  name: asked.name ?? (builtInGame(game.id) ? null : { en: game.name }),
  feltColour: unlessNone(asked.feltColour),
  themeId: unlessNone(asked.themeId),
});

type Look = ReturnType<typeof lookFor>;

const LOOK_FIELDS = Object.keys(lookFor({ id: '', name: '' }, {})) as (keyof Look)[];

/** The columns of a table that a change can set. */
export const changeableOf = (table: GameTable) => ({
  ...(Object.fromEntries(LOOK_FIELDS.map((field) => [field, table[field]])) as Look),
  status: table.status,
  version: table.version,
});

/** Takes each of `fields` from `other`, if the table then shows the same. */
function preferWhereAlike(
  table: ConfiguredTable,
  other: Look,
  fields: (keyof Look)[],
  show: (table: ConfiguredTable) => TableView,
): ConfiguredTable {
  return fields.reduce((kept, field) => {
    const tried = { ...kept, [field]: other[field] };
    return isDeepStrictEqual(show(tried), show(kept)) ? tried : kept;
  }, table);
}

/** A GET fills in defaults, such as chips that follow the limits. When they come back, they must stay defaults. */
export const withDefaultsKept = (table: ConfiguredTable, game: Game): ConfiguredTable =>
  preferWhereAlike(table, lookFor(game, {}), LOOK_FIELDS, viewOfTable);

/** The table that a PUT asks for. A GET shows the policy's values, and those must not become the table's own. */
export function tableAfterPut(
  stored: ConfiguredTable,
  asked: TableSetup,
  game: Game,
  policy: Policy | null,
): ConfiguredTable {
  const { mode = stored.terms.mode, seats = stored.terms.seats, status = stored.status } = asked;
  const { gameId, currency } = asked;
  const faults = [
    ...changesToFixed({ ...stored, ...stored.terms }, { gameId, currency, mode, seats }),
    ...changesToRules(stored.rules, changedRules(stored.rules, asked.rules ?? {})),
  ];
  if (faults.length > 0) throw refusalOf('invalid_table', faults);

  const terms = termsFor(game, { ...asked, mode, seats });
  if (asked.minRoundSeconds === paceUnder(policy, stored.terms))
    terms.minRoundSeconds = stored.terms.minRoundSeconds;
  const show = (table: ConfiguredTable) => applyPolicy(policy, viewOfTable(table));
  const shown = show(stored).settings;
  const hidden = stored.settings.filter((setting) => !shown.includes(setting));
  const look = lookFor(game, { ...asked, settings: asked.settings?.concat(hidden) });
  const table = withDefaultsKept({ ...stored, ...look, status, terms }, game);
  const sent = LOOK_FIELDS.filter((field) => asked[field] !== undefined);
  return preferWhereAlike(table, stored, sent, show);
}
