import type { RoundEvent } from '../../api/types';
import { settings } from '../state/settings';
import { audio, hiss, tone } from './synth';

const EFFECTS = {
  card: (out: AudioNode) => hiss(out, 2600, { seconds: 0.16, volume: 0.35 }),
  chip(out: AudioNode) {
    tone(out, 101, { seconds: 0.05, volume: 0.15 });
    tone(out, 105, { after: 0.05, seconds: 0.07, volume: 0.1 });
  },
  turn: (out: AudioNode) => tone(out, 81, { seconds: 0.5, volume: 0.1 }),
};

function play(effect: (out: AudioNode) => void): void {
  const { sound, effects } = settings.peek();
  const context = audio.peek();
  if (context && sound && effects && !document.hidden) effect(context.destination);
}

export const playEffect = (name: keyof typeof EFFECTS): void => play((out) => EFFECTS[name](out));

/** A chord that rises once more for each dozen chips that fly. */
export const playWin = (chips: number): void =>
  play((out) => {
    for (let chord = 0; chord <= chips / 12; chord++)
      [72, 76, 79, 84].forEach((note, place) =>
        tone(out, note + 2 * chord, {
          after: 0.4 * chord + 0.09 * place,
          seconds: 0.7,
          volume: 0.14,
        }),
      );
  });

export function playEffectOf({ type, amount }: RoundEvent): void {
  if (type === 'card_dealt' || type === 'card_revealed') playEffect('card');
  else if (amount && type !== 'side_bet_decided') playEffect('chip');
}
