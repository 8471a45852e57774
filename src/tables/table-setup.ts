import { isDeepStrictEqual } from 'node:util';
import { builtInGame, changedRules, type Game, type Rules } from '../game/engine';
import { type FieldFault, refusalOf } from '../infra/common';
import type { Policy } from '../operators';
import { NONE } from '../themes';
import { changesToFixed, changesToRules } from './fixed-fields';
import type { TableConfig } from './table-version.entity';
import { applyPolicy, viewOfTable } from './table-view';
import {
  type NewTable,
  SETTINGS,
  type TableChange,
  type TableSetup,
  type TableView,
} from './table.dto';
import type { GameTable } from './table.entity';
import { termsAfter, termsFor } from './terms';

export type ConfiguredTable = GameTable & TableConfig;

const unlessNone = (value: string | null = null) => (value === NONE ? null : value);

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

/** A GET shows the policy's pace and fills in the default settings. When those come back, they must not become the table's own. */
export const withOwnValues = (asked: TableSetup, policy: Policy | null): TableSetup => ({
  ...asked,
  minRoundSeconds:
    asked.minRoundSeconds === policy?.minRoundSeconds
      ? (asked.ownMinRoundSeconds ?? asked.minRoundSeconds)
      : asked.minRoundSeconds,
  settings: isDeepStrictEqual(asked.settings, SETTINGS) ? undefined : asked.settings,
});

/** A table has the rules of its game, so a PUT may only repeat them. */
export const changesToGameRules = (rules: Rules, asked: TableSetup): FieldFault[] =>
  changesToRules(rules, changedRules(rules, asked.rules ?? {}));

/** The table that a PATCH asks for. */
export function tableAfterPatch(stored: ConfiguredTable, change: TableChange): ConfiguredTable {
  const {
    reason,
    status = stored.status,
    chips = stored.chips,
    settings = stored.settings,
    name = stored.name,
    feltColour = stored.feltColour,
    themeId = stored.themeId,
    ...newTerms
  } = change;
  const terms = termsAfter(stored.rules, stored.terms, newTerms);
  const look = { feltColour: unlessNone(feltColour), themeId: unlessNone(themeId) };
  return { ...stored, status, chips, settings, name, ...look, terms };
}

/** The table that a PUT asks for. It keeps the settings that the policy hides. */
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
    ...changesToGameRules(stored.rules, asked),
  ];
  if (faults.length > 0) throw refusalOf('invalid_table', faults);

  const terms = termsFor(game, { ...asked, mode, seats });

  const show = (table: ConfiguredTable) => applyPolicy(policy, viewOfTable(table));
  const shown = show(stored).settings;
  const hidden = stored.settings.filter((setting) => !shown.includes(setting));
  const look = lookFor(game, { ...asked, settings: asked.settings?.concat(hidden) });
  const table = withDefaultsKept({ ...stored, ...look, status, terms }, game);
  const sent = LOOK_FIELDS.filter((field) => asked[field] !== undefined);
  return preferWhereAlike(table, stored, sent, show);
}
