import { UsageError } from '../../infra/common';
import type { Keyring } from '../../infra/crypto';
import type { Installation } from '../../infra/db';

/** The change to the installation's row that starts a rotation. Null if the rotation has started already, or is over. */
export function planRotation(
  state: Installation,
  keyring: Keyring,
  isLeaked: boolean,
): Partial<Installation> | null {
  const { given, previous } = keyring;
  const [signing] = keyring.signing;
  if (!previous)
    throw new UsageError(
      'VENTUNO_PREVIOUS_SECRET must be the old secret, and VENTUNO_SECRET the new.',
    );
  const hasSwitched = state.fingerprint === given.fingerprint;
  if (hasSwitched && state.previousFingerprint !== previous.fingerprint) {
    throw new UsageError(
      'VENTUNO_SECRET is the database’s secret already, and VENTUNO_PREVIOUS_SECRET is not the one before it. Are the two swapped?',
    );
  }
  if (!hasSwitched && (state.isMoving || state.leakedRoot))
    throw new UsageError(
      'A rotation in the other direction is under way. Swap VENTUNO_SECRET and VENTUNO_PREVIOUS_SECRET, and finish that rotation.',
    );
  const retires = isLeaked && !state.leaked.includes(previous.fingerprint);
  if (hasSwitched && !retires) return null;

  const switching = hasSwitched
    ? {}
    : { fingerprint: given.fingerprint, previousFingerprint: previous.fingerprint, isMoving: true };
  const next = { ...switching, epoch: state.epoch + 1 };
  if (!retires) return { ...next, signingRoot: signing.wrappedBy(given) };
  if (signing.fingerprint === given.fingerprint)
    throw new UsageError(
      'This database has used VENTUNO_SECRET before, so the leak reveals its keys. Make a new secret.',
    );
  const leaked = [...new Set([...state.leaked, previous.fingerprint, signing.fingerprint])];
  return { ...next, signingRoot: null, leakedRoot: signing.wrappedBy(given), leaked };
}
