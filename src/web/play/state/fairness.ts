import { computed } from '@preact/signals';
import { CLIENT_SEED_PATTERN } from '../../../game/fairness';
import { client, clientState } from './server';
import { view } from './view';

export const clientSeed = computed(() => clientState.value.clientSeed);

export const isSeedValid = computed(
  () => clientSeed.value === '' || CLIENT_SEED_PATTERN.test(clientSeed.value),
);

const lastFinished = computed(() => view.value.lastFinished);
const verification = computed(() => clientState.value.verification);

/** The last round whose end the felt has shown. The client may have checked a later round already. */
export const lastChecked = computed(() => {
  const [round, latest] = [lastFinished.value, verification.value];
  return (
    round && { round, ...(latest?.roundId === round.id ? latest : client.value.verify(round)) }
  );
});

/** Undefined until a round has passed every check. */
export const isFair = computed(() =>
  clientState.value.failedRoundId ? false : lastChecked.value?.verdict === 'fair' || undefined,
);
