import { refusalOf } from '../infra/common';
import { COLOUR_NAMES, type Colours, describePair, findUnreadable } from '../palette';

/** A table whose own felt colour replaces the theme's. */
export interface OwnFelt {
  id: string;
  feltColour: string | null;
}

/** Refuses with each pair that cannot be read. A pair of derived colours is laid to `colours` as a whole. */
export function checkColours(colours: Colours = {}): void {
  const faults = findUnreadable(colours).map((pair) => ({
    field: COLOUR_NAMES.some((name) => name === pair.text) ? `colours.${pair.text}` : 'colours',
    message: describePair(pair),
  }));
  if (faults.length > 0) throw refusalOf('invalid_theme', faults);
}

export function checkOwnFelt(colours: Colours | undefined, table: OwnFelt, field: string): void {
  if (!table.feltColour) return;
  const [pair] = findUnreadable({ ...colours, felt: table.feltColour });
  if (!pair) return;
  const message = `At the table ${table.id}, which has its own feltColour, ${describePair(pair)}`;
  throw refusalOf('invalid_theme', [{ field, message }]);
}
