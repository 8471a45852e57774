import { effect } from '@preact/signals';
import { useState } from 'preact/hooks';
import type { Schemas } from '../../api/types';
import { usePages, useTask } from '../../common/loading';
import { api, read, user } from '../access';
import { Action, type Confirmation } from '../action';
import { Checkbox, Field, textIn, TextInput } from '../form-fields';
import { authorOf, pluralize } from '../format';
import { type Column, PagedGrid } from '../grid';
import { Banner, ErrorMessage, Panel, Tag } from '../parts';
import { linkTo } from '../route';
import { formatTime, parseLocalTime, zone } from '../zone';

type Key = Schemas['Key'];

/** The text of a new key, until this page is next drawn and takes it. */
let created: string | null = null;

effect(() => {
  if (!user.value) created = null;
});

const SCOPES: Record<string, string | undefined> = {
  read: 'everything, including the audit. The console needs this',
  lobby: 'reading tables and games only',
  sessions: 'opening and ending sessions, and so playing as any player',
  money: 'deposits, withdrawals and wallet calls',
  players: 'limits and exclusions',
  tables: 'tables, games, themes and languages',
  policy: 'the policy, and closing all play',
  rounds: 'voiding and finishing rounds, and making links to them',
  promotions: 'free chips',
  webhooks: 'webhooks',
  keys: 'making and revoking keys',
};

const nameOfKey = ({ id, name }: Key) => authorOf({ keyId: id, keyName: name });

const stateOf = ({ revokedAt, expiresAt }: Key) =>
  revokedAt ? 'revoked' : expiresAt && Date.parse(expiresAt) <= Date.now() ? 'expired' : 'active';

const readNewest = async () =>
  (await read(api.GET('/keys', { params: { query: { limit: 200 } } }))).items;

/** The ids that the list had before the dialog's first request. */
let known: { idempotencyKey: string; ids: string[] } | undefined;

/** The server cannot show a key again, so a repeat must not make a second key beside a lost one. */
async function checkNotCreated(name: string, { idempotencyKey }: Confirmation): Promise<void> {
  const keys = await readNewest();
  if (known?.idempotencyKey !== idempotencyKey)
    known = { idempotencyKey, ids: keys.map(({ id }) => id) };
  if (!keys.some((key) => key.name === name && !known?.ids.includes(key.id))) return;
  throw new Error(
    'The key was made, but the reply with its text was lost. Close this dialog, revoke that key, and make another.',
  );
}

async function createKey(reason: string, form: FormData, confirmation: Confirmation) {
  const [name, expiry, scopes] = [
    textIn(form, 'name'),
    textIn(form, 'expiresAt'),
    form.getAll('scopes') as string[],
  ];
  if (scopes.length === 0) throw new Error('Choose at least one scope.');
  await checkNotCreated(name, confirmation);
  const expiresAt = expiry ? parseLocalTime(expiry) : undefined;
  return api.POST('/keys', { body: { name, scopes, expiresAt, reason } });
}

function showKey(key: Schemas['CreatedKey']): string {
  created = key.key;
  return `The key “${nameOfKey(key)}” is made.`;
}

const CreateKey = () => (
  <Action scope="keys" label="New key" send={createKey} done={showKey}>
    <TextInput name="name" label="Name of the person or system" autofocus required />
    <p>The key can have only scopes that your own key has.</p>
    {user.value?.scopes
      .filter((scope) => scope in SCOPES)
      .map((scope) => (
        <Checkbox key={scope} name="scopes" value={scope} defaultChecked={scope === 'read'}>
          <b>{scope}</b>: {SCOPES[scope]}
        </Checkbox>
      ))}
    <Field label={`Expiry, in ${zone.value}. If empty, the key expires when yours does`}>
      <input name="expiresAt" type="datetime-local" max="9999-01-01T00:00" />
    </Field>
  </Action>
);

function takeCreated(): string | null {
  const text = created;
  created = null;
  return text;
}

function ShownOnce() {
  const [text, setText] = useState(takeCreated);
  const { data: isCopied, error, start } = useTask<boolean>();
  if (text === null) return null;
  const copy = () => navigator.clipboard.writeText(text).then(() => true);
  return (
    <Panel title="The new key">
      <Banner tone="warning" title="Copy the key now">
        It is shown only once.
      </Banner>
      <pre class="secret">{text}</pre>
      <div class="row">
        {isSecureContext && (
          <button type="button" class="button" onClick={() => start(copy)}>
            {isCopied ? 'Copied' : 'Copy'}
          </button>
        )}
        <button type="button" class="button" onClick={() => setText(null)}>
          I have stored it
        </button>
      </div>
      <ErrorMessage error={error} />
    </Panel>
  );
}

function describeRevoked(key: Schemas['RevokedKey']): string {
  const others = pluralize(key.revokedKeys.length, 'other key');
  const sessions = pluralize(key.endedSessionIds.length, 'session');
  return `The key “${nameOfKey(key)}” is revoked. That ended ${others}, ${sessions} and ${pluralize(key.deletedWebhookIds.length, 'webhook')}.`;
}

function RevokeKey({ of: key }: { of: Key }) {
  const params = { path: { keyId: key.id } };
  return (
    <Action
      scope="keys"
      label={key.revokedAt ? 'End what it issued' : 'Revoke'}
      send={(reason, form) =>
        api.POST('/keys/{keyId}/revoke', {
          params,
          body: { reason, keepIssued: form.has('keepIssued') },
        })
      }
      done={describeRevoked}
    >
      <p>
        The key “{nameOfKey(key)}” never works again. The sessions, keys and webhooks that it made
        end too, even if your own key is among them. <b>This cannot be undone.</b>
      </p>
      <p>Its links to rounds’ documents always stop working.</p>
      {!key.revokedAt && (
        <Checkbox name="keepIssued">
          The key has not leaked, so keep its sessions, keys and webhooks
        </Checkbox>
      )}
    </Action>
  );
}

const COLUMNS: Column<Key>[] = [
  [
    'Name',
    (key) => (
      <>
        <a href={linkTo('changes', { subject: 'key', subjectId: key.id })}>{nameOfKey(key)}</a>
        {key.id === user.value?.keyId && <span class="muted"> (your key)</span>}
        {key.partnerId && <span class="muted"> (of the partner {key.partnerId})</span>}
      </>
    ),
    'text',
  ],
  ['Scopes', ({ scopes }) => scopes.join(', '), 'text'],
  ['Made', ({ createdAt }) => formatTime(createdAt)],
  ['Expires', ({ expiresAt }) => formatTime(expiresAt)],
  ['Status', (key) => <Tag of={stateOf(key)} />],
  ['', (key) => <RevokeKey of={key} />],
];

export function Keys() {
  const pages = usePages((cursor) => read(api.GET('/keys', { params: { query: { cursor } } })));
  return (
    <>
      <h1>Keys</h1>
      <ShownOnce />
      <div class="row">
        <CreateKey />
      </div>
      <Panel title="Newest first">
        <PagedGrid pages={pages} columns={COLUMNS} empty="There is no key." />
      </Panel>
    </>
  );
}
