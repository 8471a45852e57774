import { analyzeSideBets } from '../game/analysis';
import { builtInGame, paytableOf } from '../game/engine';
import { paceUnder, type Policy } from '../operators';
import { GREEN } from '../palette';
import { maxPayoutAt } from './max-payout';
import { inEachLanguage, namesOfGame } from './names';
import type { TableConfig } from './table-version.entity';
import type { TableView } from './table.dto';
import type { GameTable } from './table.entity';
import { chipsFor } from './terms';

/** The columns of a table that its view needs. */
export type ShownTable = Omit<GameTable, 'mode' | 'createdAt'>;

export const viewOfTable = (table: ShownTable & TableConfig, currencyDecimals = 2): TableView => ({
  id: table.id,
  name: table.name
    ? inEachLanguage(table.name)
    : namesOfGame(builtInGame(table.gameId) ?? { name: table.gameId }),
  feltColour: table.feltColour ?? GREEN,
  themeId: table.themeId ?? undefined,
  gameId: table.gameId,
  currency: table.currency,
  currencyDecimals,
  status: table.status,
  ...table.terms,
  chips: table.chips ? [...new Set(table.chips)].sort((a, b) => a - b) : chipsFor(table.terms),
  settings: [...new Set(table.settings)],
  rules: table.rules,
  paytable: paytableOf(table.rules),
  sideBets: analyzeSideBets(table.rules),
  maxPayout: maxPayoutAt(table),
});

/** The table as it is played. Its own settings stay stored, and apply again when the policy is removed. */
export const applyPolicy = (policy: Policy | null, table: TableView): TableView => ({
  ...table,
  minRoundSeconds: paceUnder(policy, table),
  ...(paceUnder(policy, table) > table.minRoundSeconds && {
    ownMinRoundSeconds: table.minRoundSeconds,
  }),
  settings: table.settings.filter((setting) => !(policy?.noSpeedControl && setting === 'speed')),
});
