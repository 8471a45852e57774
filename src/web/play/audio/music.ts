import { computed, effect } from '@preact/signals';
import { ending } from '../state/server';
import { settings } from '../state/settings';
import { audio, hiss, tone } from './synth';

const BEAT_SECONDS = 0.7;

/** A slow turnaround: the bass note, then the chord above it. */
const BARS = [
  [38, 53, 57, 60, 64],
  [43, 53, 57, 59, 64],
  [36, 52, 55, 59, 62],
  [45, 55, 58, 61, 64],
] as const;

function playBar(out: AudioNode, [bass, ...chord]: (typeof BARS)[number]): void {
  chord.forEach((note, place) =>
    tone(out, note, { after: place * 0.03, seconds: 4, volume: 0.03 }),
  );
  [0, 7, 12, 7].forEach((interval, beat) => {
    const after = beat * BEAT_SECONDS;
    tone(out, bass + interval, { after, seconds: 1.2, volume: 0.09 });
    if (beat % 2 === 1) hiss(out, 7000, { after, seconds: 0.25, volume: 0.02 });
    const melody = chord[Math.floor(Math.random() * 7)];
    if (melody)
      tone(out, melody + 12, { after: after + BEAT_SECONDS * 0.66, seconds: 1.6, volume: 0.03 });
  });
}

const isWanted = computed(() => settings.value.sound && settings.value.music && !ending.value);

export function playMusicWhenWanted(): void {
  effect(() => {
    if (!audio.value || !isWanted.value) return undefined;
    const out = new BiquadFilterNode(audio.value, { type: 'lowpass', frequency: 3000 });
    out.connect(audio.value.destination);
    let bar = 0;
    const next = () => {
      if (!document.hidden) playBar(out, BARS[bar++ % BARS.length] ?? BARS[0]);
    };
    next();
    const timer = setInterval(next, 4000 * BEAT_SECONDS);
    return () => {
      clearInterval(timer);
      out.disconnect();
    };
  });
}
