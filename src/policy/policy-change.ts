import { invalidField } from '../infra/common';
import { type LossCap, MAX_LOSS_CAPS, type OperatorChange, type Policy } from '../operators';

const CAPS = 'policy.sessionLossCaps';

export const changesPolicy = (change: OperatorChange): boolean =>
  !!(change.policy ?? change.removePolicy ?? change.removeSessionLossCaps);

/** An empty value is refused, because its sender may expect it to turn something off. */
export function checkOperatorChange(change: OperatorChange): void {
  const { policy, removePolicy = [], removeSessionLossCaps = [] } = change;
  if (!change.status && !changesPolicy(change))
    throw invalidField('status', 'is required, unless the policy is changed');
  if (policy && Object.keys(policy).length === 0)
    throw invalidField('policy', 'must not be empty: list the fields to turn off in removePolicy');
  if (removePolicy.some((field) => policy?.[field] !== undefined))
    throw invalidField('removePolicy', 'must not name a field that policy sets');

  const currencies = policy?.sessionLossCaps?.map(({ currency }) => currency);
  if (!currencies) return;
  if (currencies.length === 0)
    throw invalidField(CAPS, 'must not be empty: name it in removePolicy to turn every cap off');
  if (new Set(currencies).size < currencies.length)
    throw invalidField(CAPS, 'must not repeat a currency');
  if (removeSessionLossCaps.some(({ currency }) => currencies.includes(currency)))
    throw invalidField('removeSessionLossCaps', `must not name a currency that ${CAPS} sets`);
}

function capsAfter(before: LossCap[], change: OperatorChange): LossCap[] {
  const asked = change.policy?.sessionLossCaps ?? [];
  const caps = new Map([...before, ...asked].map((cap) => [cap.currency, cap]));
  for (const { currency } of change.removeSessionLossCaps ?? []) caps.delete(currency);
  if (caps.size > MAX_LOSS_CAPS)
    throw invalidField(CAPS, `must not take the policy past ${MAX_LOSS_CAPS} caps`);
  return [...caps.values()];
}

/** Fields that the change does not name stay as they are. Returns null if no field is left. */
export function policyAfter(before: Policy | null, change: OperatorChange): Policy | null {
  const sessionLossCaps = capsAfter(before?.sessionLossCaps ?? [], change);
  const removed = new Set<string>(change.removePolicy);
  if (sessionLossCaps.length === 0) removed.add('sessionLossCaps');
  const fields = Object.entries({ ...before, ...change.policy, sessionLossCaps }).filter(
    ([field]) => !removed.has(field),
  );
  return fields.length > 0 ? Object.fromEntries(fields) : null;
}
