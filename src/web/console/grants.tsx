import { useState } from 'preact/hooks';
import type { Schemas } from '../api/types';
import { useLoaded } from '../common/loading';
import { api } from './access';
import { Action, type Confirmation } from './action';
import { moneyOf, parseAmount } from './amounts';
import { Field, textIn } from './form-fields';
import { count, pluralize } from './format';
import type { Column } from './grid';
import { PlayerLink, Progress, Tag } from './parts';
import { loadTables } from './table-list';
import { formatTime, parseLocalTime, zone } from './zone';

type Grant = Schemas['Grant'];

const describeChips = (many: number, { currency, amount }: Grant) =>
  `${pluralize(many, 'free chip')} of ${moneyOf(currency).full(amount)}`;

/** An id may contain a comma or a space, so only a new line separates two ids. */
const playerIdsIn = (list: string): string[] => [
  ...new Set(
    list
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean),
  ),
];

function PlayerList() {
  const [many, setMany] = useState(0);
  return (
    <>
      <Field label="Players, with one id on each line">
        <textarea
          name="playerIds"
          rows={4}
          required
          autofocus
          spellcheck={false}
          onInput={({ currentTarget }) => setMany(playerIdsIn(currentTarget.value).length)}
        />
      </Field>
      <p>
        The list has {pluralize(many, 'player')}, and each gets these chips. A mistyped id gets
        chips too.
      </p>
    </>
  );
}

function Terms() {
  const loading = useLoaded(loadTables);
  const [chosen, choose] = useState<string>();
  const all = loading.data ?? [];
  const tables = all.filter(({ currency }) => currency === (chosen ?? all[0]?.currency));
  return (
    <>
      <Progress of={loading} />

      <input type="hidden" name="decimals" value={tables[0]?.currencyDecimals} />
      <div class="filters">
        <Field label="Chips for each player">
          <input name="count" type="number" min={1} max={10_000} required autofocus />
        </Field>
        <Field label="Value of one chip">
          <input name="amount" type="text" inputMode="decimal" required autocomplete="off" />
        </Field>
        <Field label="Currency">
          <select
            name="currency"
            required
            onChange={({ currentTarget }) => choose(currentTarget.value)}
          >
            {[...new Set(all.map(({ currency }) => currency))].map((currency) => (
              <option key={currency}>{currency}</option>
            ))}
          </select>
        </Field>
      </div>
      <Field label={`Expiry, in ${zone.value}`}>
        <input name="expiresAt" type="datetime-local" max="9999-01-01T00:00" required />
      </Field>
      <Field label="Tables, or none for every table. The chip must be within a table’s bets.">
        <select name="tableIds" multiple size={3}>
          {tables.map(({ id, currency, minBet, maxBet }) => (
            <option key={id} value={id}>
              {id}: {moneyOf(currency).short(minBet)} to {moneyOf(currency).short(maxBet)}
            </option>
          ))}
        </select>
      </Field>
      <Field label="Campaign, if any">
        <input name="campaign" type="text" maxLength={100} />
      </Field>
    </>
  );
}

function sendGrants(
  playerId: string | undefined,
  reason: string,
  form: FormData,
  { idempotencyKey }: Confirmation,
) {
  const text = (name: string) => textIn(form, name);
  const tableIds = form.getAll('tableIds') as string[];
  const body = {
    playerIds: playerId === undefined ? playerIdsIn(text('playerIds')) : [playerId],
    currency: text('currency'),
    amount: parseAmount('The value', text('amount'), Number(text('decimals'))),
    count: Number(text('count')),
    expiresAt: parseLocalTime(text('expiresAt')),
    tableIds: tableIds.length > 0 ? tableIds : undefined,
    campaign: text('campaign') || undefined,
    reason,
  };
  return api.POST('/grants', { params: { header: { 'Idempotency-Key': idempotencyKey } }, body });
}

function describeGranted({ items }: Schemas['Grants']): string {
  const first = items[0] as Grant;
  const who = items.length === 1 ? first.playerId : `Each of ${count(items.length)} players`;
  return `${who} got ${describeChips(first.count, first)}.`;
}

/** Without a `playerId`, it asks for a list of players. */
export const GrantChips = ({ playerId }: { playerId?: string }) => (
  <Action
    scope="promotions"
    label="Grant free chips"
    send={(...confirmed) => sendGrants(playerId, ...confirmed)}
    done={describeGranted}
  >
    {playerId === undefined ? <PlayerList /> : <p>{playerId} gets these chips now.</p>}
    <Terms />
  </Action>
);

function CancelGrant({ grant }: { grant: Grant }) {
  const params = { path: { grantId: grant.id } };
  return (
    <Action
      scope="promotions"
      label="Cancel chips"
      send={(reason) => api.POST('/grants/{grantId}/cancel', { params, body: { reason } })}
      done={({ playerId, status }) => `The grant to ${playerId} is ${status}.`}
    >
      <p>
        {grant.playerId} loses {describeChips(grant.remaining, grant)}. A chip that is in a round is
        played to the end. This cannot be undone.
      </p>
    </Action>
  );
}

export const GRANTS: Column<Grant>[] = [
  ['Granted', ({ createdAt }) => formatTime(createdAt)],
  ['Player', ({ playerId }) => <PlayerLink id={playerId} />, 'text'],
  ['Chips', (grant) => `${count(grant.count)} × ${moneyOf(grant.currency).full(grant.amount)}`],
  ['Unused', ({ remaining }) => count(remaining), 'number'],
  ['Expires', ({ expiresAt }) => formatTime(expiresAt)],
  ['Tables', ({ tableIds }) => tableIds?.join(', ') ?? 'All', 'text'],
  ['Campaign', ({ campaign }) => campaign, 'text'],
  ['Reason', ({ reason }) => reason, 'text'],
  ['Status', ({ status }) => <Tag of={status} />],
  ['', (grant) => grant.status === 'active' && <CancelGrant grant={grant} />],
];
