import { colord, extend } from 'colord';
import a11y from 'colord/plugins/a11y';
import mixing from 'colord/plugins/mix';

extend([a11y, mixing]);

export const COLOUR_NAMES = [
  'background',
  'panel',
  'text',
  'mutedText',
  'accent',
  'accentText',
  'felt',
  'feltText',
] as const;

export type ColourName = (typeof COLOUR_NAMES)[number];

/** The colours that a theme gives, each as `#rrggbb`. */
export type Colours = Partial<Record<ColourName, string>>;

/** Every colour that the table is drawn with. */
export type Palette = Record<ColourName | 'button' | 'success' | 'error', string> & {
  isLight: boolean;
};

export const GREEN = '#0d6543';
const [BLACK, WHITE, BROWN] = ['#000000', '#ffffff', '#241a04'];

const ON_DARK = { text: '#f3efe4', accent: '#e6c673', success: '#63dba0', error: '#ff9188' };
const ON_LIGHT = { text: '#17191d', accent: '#6e5000', success: '#0a5c33', error: '#9e1712' };

/** WCAG 2's level AA, for ordinary text and for large text. */
const [TEXT_RATIO, LARGE_TEXT_RATIO] = [4.5, 3];

export interface Pair {
  text: keyof Omit<Palette, 'isLight'>;
  textColour: string;
  /** A colour's name, or words for a place. */
  background: string;
  backgroundColour: string;
  ratio: number;
  minRatio: number;
}

const contrastOf = (one: string, other: string) => colord(one).contrast(other);
const mix = (base: string, added: string, share: number) => colord(base).mix(added, share).toHex();
const isReadable = ({ ratio, minRatio }: Pair) => ratio >= minRatio;

const pairOf = (
  [text, textColour]: [Pair['text'], string],
  [background, backgroundColour]: [string, string],
  minRatio = TEXT_RATIO,
): Pair => {
  const ratio = contrastOf(textColour, backgroundColour);
  return { text, textColour, background, backgroundColour, ratio, minRatio };
};

/** The cloth is lit in its middle, by an overlay of `#aaa` in felt.css. */
function lit(felt: string): string {
  const overlay = (value: number) => (value < 128 ? (value * 4) / 3 : 85 + (value * 2) / 3);
  const { r, g, b } = colord(felt).toRgb();
  return colord({ r: overlay(r), g: overlay(g), b: overlay(b) }).toHex();
}

/** The middle of the cloth has the rules, in large print. */
const pairsOnFelt = (felt: string, print: string) => [
  pairOf(['feltText', print], ['felt', felt]),
  pairOf(['feltText', print], ['the lit middle of the felt', lit(felt)], LARGE_TEXT_RATIO),
];

/** The colour to print on a felt. `preferred` is passed over if it cannot be read there. */
export function printFor(felt: string, preferred?: string): string {
  const choices = [preferred ?? [], '#f0d998', BROWN, WHITE].flat();
  return choices.find((print) => pairsOnFelt(felt, print).every(isReadable)) ?? BLACK;
}

/** Each colour that is not given is chosen to suit the given colours. */
export function paletteOf(given: Colours): Palette {
  const background = given.background ?? '#0b0f0e';
  const isLight = contrastOf(background, BLACK) > contrastOf(background, WHITE);
  const usual = isLight ? ON_LIGHT : ON_DARK;
  const [ink, paper] = isLight ? [BLACK, WHITE] : [WHITE, BLACK];
  /** A surface leans towards the text, unless no text could then be read on it. */
  const surfaceOver = (base: string, share: number) => {
    const surface = mix(base, given.text ?? usual.text, share);
    return contrastOf(surface, given.text ?? ink) >= TEXT_RATIO
      ? surface
      : mix(base, paper, 2 * share);
  };
  const panel = given.panel ?? surfaceOver(background, 0.05);
  const button = surfaceOver(panel, 0.06);
  /** Moves a colour towards black or white until it can be read. */
  const readable = (colour: string, grounds = [background, panel]) =>
    [0, 0.2, 0.4, 0.6, 0.8]
      .map((share) => (share ? mix(colour, ink, share) : colour))
      .find((each) => grounds.every((ground) => contrastOf(each, ground) >= TEXT_RATIO)) ?? ink;
  const text = given.text ?? readable(usual.text, [background, panel, button]);
  const accent = given.accent ?? readable(usual.accent);
  const felt = given.felt ?? GREEN;
  const onAccent = [BROWN, WHITE].find((each) => contrastOf(each, accent) >= TEXT_RATIO);
  return {
    success: readable(usual.success),
    error: readable(usual.error),
    isLight,
    background,
    panel,
    button,
    text,
    mutedText: given.mutedText ?? readable(mix(text, background, 0.22)),
    accent,
    accentText: given.accentText ?? onAccent ?? BLACK,
    felt,
    feltText: given.feltText ?? printFor(felt),
  };
}

/** Each text that the table draws in a theme's colours, with its backgrounds. */
const DRAWN_ON = {
  text: ['background', 'panel', 'button'],
  mutedText: ['background', 'panel'],
  accent: ['background', 'panel'],
  success: ['background', 'panel'],
  error: ['background', 'panel'],
  accentText: ['accent'],
} as const;

/** A felt with no `feltText` is never at fault, because the table then chooses its own print. */
export function findUnreadable(given: Colours): Pair[] {
  const palette = paletteOf(given);
  const pairs = (Object.keys(DRAWN_ON) as (keyof typeof DRAWN_ON)[]).flatMap((text) =>
    DRAWN_ON[text].map((under) => pairOf([text, palette[text]], [under, palette[under]])),
  );
  if (given.feltText) pairs.push(...pairsOnFelt(palette.felt, given.feltText));
  return pairs.filter((pair) => !isReadable(pair));
}

export const describePair = (pair: Pair): string =>
  `${pair.text} ${pair.textColour} on ${pair.background} ${pair.backgroundColour} has a contrast of ${pair.ratio}:1, and needs ${pair.minRatio}:1`;
