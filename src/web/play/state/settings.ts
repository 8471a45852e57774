import { computed, signal } from '@preact/signals';
import { stored } from '../../common/storage';
import { loadedSession } from './session';

/** How long one card takes at each speed. */
const BEATS_MS = { slow: 650, normal: 380, fast: 130 };

export const SWITCHES = ['sound', 'effects', 'music'] as const;
export const SPEEDS = ['slow', 'normal', 'fast'] as const;

type Settings = Record<(typeof SWITCHES)[number], boolean> & { speed: (typeof SPEEDS)[number] };

const storage = stored<Partial<Settings>>('settings');
const chosen = signal(storage.read() ?? {});

export const isOffered = (name: keyof Settings): boolean =>
  loadedSession.value?.table.settings.includes(name) ?? false;

/** A choice made at another table does not count where the casino does not offer it. */
export const settings = computed((): Settings => {
  const choice = <Name extends keyof Settings>(name: Name) =>
    isOffered(name) ? chosen.value[name] : undefined;
  return {
    sound: choice('sound') ?? true,
    // Effects are off by default if the table offers no way to turn them off.
    effects: choice('effects') ?? (isOffered('effects') || isOffered('sound')),
    music: choice('music') ?? false,
    speed: SPEEDS.find((speed) => speed === choice('speed')) ?? 'normal',
  };
});

export const beatMs = computed(() => BEATS_MS[settings.value.speed]);

export function choose(change: Partial<Settings>): void {
  chosen.value = { ...chosen.value, ...change };
  storage.write(chosen.value);
}
