import { signal } from '@preact/signals';

/** Browsers let a page make sound only once the player has touched it. */
export const audio = signal<AudioContext | null>(null);

export function wakeAudio(): void {
  if (typeof AudioContext === 'undefined') return;
  audio.value ??= new AudioContext();
  if (audio.value.state !== 'running') void audio.value.resume();
}

interface Sound {
  /** Seconds from now. */
  after?: number;
  seconds: number;
  volume: number;
}

/** Plays `source` like a struck instrument, with a quick rise and a long fall. */
function strike(
  source: AudioScheduledSourceNode,
  through: AudioNode,
  out: AudioNode,
  { after = 0, seconds, volume }: Sound,
): void {
  const start = out.context.currentTime + after;
  const envelope = new GainNode(out.context, { gain: 0 });
  envelope.gain
    .setValueAtTime(0, start)
    .linearRampToValueAtTime(volume, start + 0.008)
    .exponentialRampToValueAtTime(0.0001, start + seconds);
  through.connect(envelope).connect(out);
  source.start(start);
  source.stop(start + seconds);
}

/** `note` is a MIDI number: 69 is the A of 440 Hz. */
export function tone(out: AudioNode, note: number, sound: Sound): void {
  const frequency = 440 * 2 ** ((note - 69) / 12);
  const oscillator = new OscillatorNode(out.context, { type: 'triangle', frequency });
  strike(oscillator, oscillator, out, sound);
}

export function hiss(out: AudioNode, frequency: number, sound: Sound): void {
  const { context } = out;
  const length = Math.ceil(context.sampleRate * sound.seconds);
  const buffer = context.createBuffer(1, length, context.sampleRate);
  buffer.getChannelData(0).set(Array.from({ length }, () => Math.random() * 2 - 1));
  const source = new AudioBufferSourceNode(context, { buffer });
  const filter = new BiquadFilterNode(context, { type: 'bandpass', frequency });
  strike(source, source.connect(filter), out, sound);
}
