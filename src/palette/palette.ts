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
  const text = given.text ?? usual.text;
  const accent = given.accent ?? usual.accent;
  const panel = given.panel ?? mix(background, text, 0.05);
  const felt = given.felt ?? GREEN;
  const onAccent = [BROWN, WHITE].find((each) => contrastOf(each, accent) >= TEXT_RATIO);
  return {
    ...usual,
    isLight,
    background,
    panel,
    button: mix(panel, text, 0.06),
    text,
    mutedText: given.mutedText ?? mix(text, background, 0.22),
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
