import { computed, signal } from '@preact/signals';
import { checkPlay, type RecordedEvent, tookOwnSeed, unfoundedOnFelt } from '../../../evidence';
import type { Rules } from '../../../game/engine';
import { CLIENT_SEED_PATTERN } from '../../../game/fairness';
import type { Round, Schemas } from '../../api/types';
import { browserHashes } from '../../common/hashes';
import { randomHex } from '../../common/random';
import { stored } from '../../common/storage';
import type { Words } from '../../text/en';
import { seatsOf } from '../model/client-state';
import { failedRoundId, receiptChecks } from './receipts';
import { table } from './session';

let generated = randomHex();
export const clientSeed = signal(generated);

/** A seed is used once, because a server that knows it could choose a commitment to suit it. */
export function renewSeed({ keepTyped = false } = {}): void {
  if (!keepTyped || clientSeed.value === generated) clientSeed.value = generated = randomHex();
}

export const isSeedValid = computed(
  () => clientSeed.value === '' || CLIENT_SEED_PATTERN.test(clientSeed.value),
);

/** What this browser saw and chose before a bet, which the server cannot change afterwards. */
type Note = Pick<Schemas['NewRound'], 'serverSeedHash' | 'clientSeed'> & { roundId: string };

const MAX_NOTES = 200;
const storage = stored<Note[]>('bets');
let notes: Note[] = [];
const allNotes = () => storage.read() ?? notes;

export function noteBet(roundId: string, bet: Schemas['NewRound']): void {
  const note = { roundId, serverSeedHash: bet.serverSeedHash, clientSeed: bet.clientSeed };
  notes = [note, ...allNotes().filter((other) => other.roundId !== roundId)].slice(0, MAX_NOTES);
  storage.write(notes);
  // The stream may have shown the whole round before the reply came.
  if (lastChecked.value?.round.id === roundId) checkEndedRound(lastChecked.value.round);
}

interface Checked {
  checks: { name: keyof Words['fairness']['checks']; ok: boolean }[];
  wasNoted: boolean;
}

export function verdictOn(round: Round): Checked {
  const { id, fairness, events } = round;
  const recorded = events as RecordedEvent[];
  const { checks }: Pick<Checked, 'checks'> = checkPlay(browserHashes, {
    ...fairness,
    serverSeed: fairness.serverSeed ?? '',
    rules: table.value.rules as Rules,
    events,
  });
  const payouts = checks.find(({ name }) => name === 'payouts');
  if (payouts && checks.every(({ ok }) => ok))
    payouts.ok = !unfoundedOnFelt({ ...round, events: recorded });
  const note = allNotes().find(({ roundId }) => roundId === id);
  if (note) {
    const mine = seatsOf(round);
    const seen = { ...fairness, events: recorded };
    checks.push(
      { name: 'seen', ok: note.serverSeedHash === fairness.serverSeedHash },
      { name: 'ownSeed', ok: tookOwnSeed(seen, table.value.mode, mine, note.clientSeed ?? null) },
    );
  }
  checks.push(...receiptChecks(round));
  return { checks, wasNoted: note !== undefined };
}

export const lastChecked = signal<{ round: Round; wasNoted: boolean } | null>(null);

/** Undefined until a round has been checked against the note of its bet. */
export const isFair = computed(() =>
  failedRoundId.value ? false : lastChecked.value?.wasNoted || undefined,
);

export function checkEndedRound(round: Round): void {
  const { checks, wasNoted } = verdictOn(round);
  if (checks.some(({ ok }) => !ok)) failedRoundId.value = round.id;
  lastChecked.value = { round, wasNoted };
}
