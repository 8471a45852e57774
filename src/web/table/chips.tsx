import { useLook } from './look';
import { type Motion, useMotion } from './motion';

const COLOURS = ['#2a68bd', '#c62d33', '#1a8a4d', '#22252b', '#7a3fb0', '#c26a12', '#b8357f'];
export const FREE_CHIP_COLOUR = '#0a8793';
const MAX_IN_STACK = 6;

interface ChipProps {
  colour: string;
  label: string;
  /** A word above the label, which marks a free chip. */
  caption?: string;
}

/** This is 11 pixels on a chip of 40. A longer text is narrowed, so that it keeps its height. */
const MIN_FONT_SIZE = 28;

const Lettering = ({ text, y, size }: { text: string; y: number; size: number }) => (
  <text
    y={y}
    dy="0.35em"
    font-size={size}
    {...(text.length > 3 && { textLength: 54, lengthAdjust: 'spacingAndGlyphs' })}
  >
    {text}
  </text>
);

export function Chip({ colour, label, caption }: ChipProps) {
  return (
    <svg class="chip" viewBox="-50 -50 100 100" aria-hidden="true">
      <circle r="49" fill={colour} stroke="#0007" stroke-width="2" />
      <circle
        r="42.5"
        fill="none"
        stroke="#f7f3e8"
        stroke-width="11"
        pathLength={48}
        stroke-dasharray="2.4 3.6"
      />
      <circle r={caption ? 36 : 31} fill={caption ? '#ffe08a' : '#f7f3e8'} />
      {caption ? (
        <Lettering text={caption} y={-14} size={MIN_FONT_SIZE} />
      ) : (
        <circle r="28" fill="none" stroke={colour} stroke-width="1.5" stroke-dasharray="3 2" />
      )}
      <Lettering
        text={label}
        y={caption ? 13 : 0}
        size={caption || label.length > 2 ? MIN_FONT_SIZE : 34}
      />
    </svg>
  );
}

export const colourOfChip = (place: number): string => COLOURS[place % COLOURS.length] as string;

/** The largest chips come first. The stack may be incomplete, because its label has the amount. */
function chipsMaking(amount: number, chips: readonly number[]): number[] {
  const stack: number[] = [];
  for (let left = amount; left > 0 && stack.length < MAX_IN_STACK;) {
    const chip = chips.findLast((value) => value <= left) ?? left;
    stack.push(chip);
    left -= chip;
  }
  return stack;
}

interface StackProps {
  amount: number;
  motion: Motion | false;
  /** The dealer has taken the stack. */
  isTaken?: boolean;
  /** The stack is one free chip. */
  isFree?: boolean;
}

export function ChipStack({ amount, motion, isTaken, isFree }: StackProps) {
  const { chips, money, words } = useLook();
  const element = useMotion<HTMLSpanElement>(motion, 1.4);
  return (
    <span ref={element} class={isTaken ? 'chip-stack taken' : 'chip-stack'}>
      {(isFree ? [amount] : chipsMaking(amount, chips)).map((value, place) => (
        <span key={`${place} ${value}`} style={{ '--place': place }}>
          <Chip
            colour={isFree ? FREE_CHIP_COLOUR : colourOfChip(Math.max(0, chips.indexOf(value)))}
            caption={isFree ? words.freeChips.caption : undefined}
            label={money.compact(value)}
          />
        </span>
      ))}
    </span>
  );
}
