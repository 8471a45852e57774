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
  win(out: AudioNode) {
    [72, 76, 79, 84].forEach((note, place) =>
      tone(out, note, { after: place * 0.09, seconds: 0.7, volume: 0.14 }),
    );
  },
};

export function playEffect(name: keyof typeof EFFECTS): void {
  const { sound, effects } = settings.peek();
  const context = audio.peek();
  if (context && sound && effects && !document.hidden) EFFECTS[name](context.destination);
}

export function playEffectOf({ type, amount }: RoundEvent): void {
  if (type === 'card_dealt' || type === 'card_revealed') playEffect('card');
  else if (amount && type !== 'side_bet_decided') playEffect('chip');
}
