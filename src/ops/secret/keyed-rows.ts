import type { Keyring, MacInput } from '../../infra/crypto';
import { type ColumnTypes, type Owned, type Sql, sql, verbatim } from '../../infra/db';
import { ENTRY_MAC, LEAF_MAC, type QueuedEntry, type QueuedLeaf } from '../../log';
import { type ApiKey, KEY_MAC } from '../../operators';
import { type Grant, GRANT_MAC } from '../../promotions';
import { type Rollup, ROLLUP_MAC, rollupColumns } from '../../reports';
import { INSTANCE_COLUMNS, INSTANCE_MAC, type SignedInstance } from '../../rounds';
import { type Session, SESSION_MAC } from '../../sessions';
import {
  type CustomGame,
  GAME_MAC,
  type GameAndCurrency,
  type TableVersion,
  VERSION_MAC,
} from '../../tables';
import {
  boundTo,
  boundToOf,
  CALL_MAC,
  IS_OPEN_CALL,
  type OperatorWallet,
  type WalletCall,
} from '../../wallet';
import { secretBindingOf, type WebhookRow } from '../../webhooks';
import { type Witness, WITNESS_MAC } from '../../witnesses';

/** A table whose rows hold MACs or ciphertexts, and how a row is moved to another secret. */
export interface KeyedTable<Row = Owned & Record<string, unknown>> {
  table: string;
  /** Its primary key, in the order of its index. */
  key: Partial<ColumnTypes<Row>>;
  /** The fields that begin with a secret's id. */
  fields: (keyof Row & string)[];
  /** What to read of the row `p`, if not all of it. */
  columns?: (operatorId: string) => Sql;
  /** Which rows matter, if not all. */
  where?: Sql;
  /** Play checks the row's version, so each write must raise the version. */
  isVersioned?: boolean;
  /** Null if the row is not authentic, because a new MAC would vouch for the edit. */
  renew(row: Row, keyring: Keyring): Row | null;
}

const signAgain = <Row extends { mac: string }>(mac: MacInput<Row>, row: Row, keyring: Keyring) =>
  keyring.isAuthentic(mac, row) ? keyring.signed(mac, row) : null;

const keyed = <Row>(description: KeyedTable<Row>) => description as unknown as KeyedTable;

/** A table whose rows hold a MAC, and no ciphertext. */
const signed = <Row extends { mac: string }>(
  table: string,
  key: Partial<ColumnTypes<Row>>,
  mac: MacInput<Row>,
  more?: Pick<KeyedTable, 'columns' | 'where'>,
) =>
  keyed<Row>({
    table,
    key,
    fields: ['mac'],
    renew: (row, keyring) => signAgain(mac, row, keyring),
    ...more,
  });

function versionColumns(operatorId: string): Sql {
  const itsTable = sql`tables t WHERE t.operator_id = ${operatorId} AND t.id = p.table_id`;
  return sql`p.*, (SELECT game_id FROM ${itsTable}), (SELECT currency FROM ${itsTable})`;
}

/** A test compares this list with the schema. Analyses are left out, because servers compute them again. */
export const KEYED_TABLES: KeyedTable[] = [
  signed<ApiKey>('api_keys', { operatorId: 'text', id: 'uuid' }, KEY_MAC),
  signed<CustomGame>('games', { operatorId: 'text', id: 'text' }, GAME_MAC),
  signed<TableVersion & GameAndCurrency>(
    'table_versions',
    { operatorId: 'text', tableId: 'text', version: 'int' },
    VERSION_MAC,
    { columns: versionColumns },
  ),
  signed<Grant>('grants', { id: 'uuid', operatorId: 'text' }, GRANT_MAC),
  signed<Witness>('witnesses', { operatorId: 'text', key: 'text' }, WITNESS_MAC),
  keyed<OperatorWallet>({
    table: 'operator_wallets',
    key: { id: 'uuid', operatorId: 'text' },
    fields: ['encryptedSecret'],
    renew(wallet, keyring) {
      const name = `wallet-secret/${wallet.operatorId}` as const;
      const encryptedSecret = keyring.reencrypt(name, boundToOf(wallet), wallet.encryptedSecret);
      return encryptedSecret === wallet.encryptedSecret ? null : { ...wallet, encryptedSecret };
    },
  }),
  keyed<WebhookRow>({
    table: 'webhooks',
    key: { operatorId: 'text', id: 'uuid' },
    fields: ['encryptedSecret'],
    renew(webhook, keyring) {
      const encryptedSecret = keyring.reencrypt(
        ...secretBindingOf(webhook),
        webhook.encryptedSecret,
      );
      return encryptedSecret === webhook.encryptedSecret ? null : { ...webhook, encryptedSecret };
    },
  }),
  keyed<SignedInstance>({
    table: 'places',
    key: { operatorId: 'text', playerId: 'text', tableId: 'text' },
    fields: ['mac', 'encryptedSeed', 'nextEncryptedSeed'],
    columns: () => INSTANCE_COLUMNS,
    isVersioned: true,
    renew(instance, keyring) {
      if (!keyring.isAuthentic(INSTANCE_MAC, instance)) return null;
      const { operatorId, roundId, nextRoundId, encryptedSeed, nextEncryptedSeed } = instance;
      return keyring.signed(INSTANCE_MAC, {
        ...instance,
        version: instance.version + 1,
        encryptedSeed: keyring.reencrypt(`seed/${operatorId}`, roundId ?? '', encryptedSeed),
        nextEncryptedSeed: keyring.reencrypt(`seed/${operatorId}`, nextRoundId, nextEncryptedSeed),
      });
    },
  }),
  keyed<Session>({
    table: 'sessions',
    key: { id: 'uuid', operatorId: 'text' },
    fields: ['mac', 'encryptedReference'],
    renew(session, keyring) {
      const owner = boundTo({ ...session, sessionId: session.id });
      const name = `reference/${session.operatorId}` as const;
      const encryptedReference = keyring.reencrypt(name, owner, session.encryptedReference);
      return signAgain<Session>(SESSION_MAC, { ...session, encryptedReference }, keyring);
    },
  }),
  signed<WalletCall>('wallet_calls', { id: 'uuid', operatorId: 'text' }, CALL_MAC, {
    where: verbatim(IS_OPEN_CALL),
  }),
  signed<QueuedLeaf>('seal_queue', { roundId: 'uuid', operatorId: 'text' }, LEAF_MAC),
  signed<QueuedEntry>('book_queue', { id: 'uuid', operatorId: 'text' }, ENTRY_MAC),
  signed<Rollup>('stretches', { operatorId: 'text', startsAt: 'timestamptz' }, ROLLUP_MAC, {
    columns: rollupColumns,
  }),
];
