import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Words } from '../text/words';
import type { Money } from '../text/money';

/** What every part of the drawing needs. */
export interface Look {
  words: Words;
  money: Money;
  /** The table's chips, lowest first. */
  chips: readonly number[];
  /** How long one card takes to arrive. */
  beatMs: number;
  /** As `#rrggbb`. */
  feltColour?: string;
  /** A theme's colour for the print on the felt. */
  feltText?: string;
}

export const LookContext = createContext<Look | null>(null);

export function useLook(): Look {
  const look = useContext(LookContext);
  if (!look) throw new Error('This part must be drawn inside a table.');
  return look;
}
