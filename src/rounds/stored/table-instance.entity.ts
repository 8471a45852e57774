import { Check, Column, Entity, Index } from 'typeorm';
import type { RoundStatus } from '../../game/engine';
import type { Time } from '../../infra/common';
import type { Keyring, MacInput } from '../../infra/crypto';
import {
  BigIntColumn,
  type ColumnTypes,
  FlagColumn,
  HexColumn,
  IntColumn,
  NameColumn,
  nullable,
  primary,
  TextColumn,
  TimeColumn,
  UuidColumn,
} from '../../infra/db';
import type { PackedPlayer } from './round.entity';

export type InstanceKey = Pick<TableInstance, 'operatorId' | 'playerId' | 'tableId'>;

/** The seed of a table instance's next round, chosen and published before any bet on it. */
export type Commitment = Pick<
  TableInstance,
  'nextRoundId' | 'nextServerSeedHash' | 'nextEncryptedSeed'
>;

const IN_USE = { where: 'wake_at IS NOT NULL' };

/**
 * A shared table, or one player's own copy of a solo table. It
 * holds the open round, whole. No indexed column changes in play, so the row is rewritten in its page.
 */
@Entity('places')
@Check('places_watched', 'round_id IS NULL OR wake_at IS NOT NULL')
@Index('places_by_waking', ['wakeAt'], IN_USE)
@Index('places_in_use', ['operatorId', 'playerId', 'tableId'], IN_USE)
@Index('places_by_format', ['format'], { where: 'format > 1' })
export class TableInstance {
  @NameColumn(primary) operatorId!: string;
  /** Empty at a shared table. */
  @NameColumn(primary) playerId!: string;
  @NameColumn(primary) tableId!: string;
  /** Counts its changes. A trigger keeps it rising, so an older row cannot be put back. */
  @BigIntColumn() version!: number;
  /** When a server next looks at it: never after the deadline, and null once it is found idle. */
  @TimeColumn(nullable) wakeAt!: Time | null;
  @HexColumn() mac!: string;

  @UuidColumn() nextRoundId!: string;
  @HexColumn() nextServerSeedHash!: string;
  @HexColumn() nextEncryptedSeed!: string;

  /** Of the open round, or else of the last. The rest are null between rounds. */
  @IntColumn() format!: number;
  @UuidColumn(nullable) roundId!: string | null;
  @IntColumn(nullable) tableVersion!: number | null;
  @NameColumn(nullable) gameId!: string | null;
  @NameColumn(nullable) currency!: string | null;
  @UuidColumn(nullable) walletId!: string | null;
  @TextColumn(nullable) status!: RoundStatus | null;
  @TimeColumn(nullable) startedAt!: Time | null;
  /** When betting closes or the turn times out. */
  @TimeColumn(nullable) deadline!: Time | null;
  /** The present deadline has had its one renewal after an outage. */
  @FlagColumn(nullable) renewed!: boolean | null;
  @BigIntColumn(nullable) staked!: number | null;
  @HexColumn(nullable) serverSeedHash!: string | null;
  @HexColumn(nullable) encryptedSeed!: string | null;
  @Column({ type: 'json', nullable: true }) players!: PackedPlayer[] | null;
  @TextColumn(nullable) events!: string | null;
}

/** All that decides a round, and so all that the MAC covers. */
export type InstanceState = Omit<TableInstance, 'wakeAt' | 'mac'>;

/** Open rounds outlive upgrades, so neither these fields nor their order may change. */
export const STATE_COLUMNS: ColumnTypes<Omit<InstanceState, 'operatorId'>> = {
  playerId: 'text',
  tableId: 'text',
  version: 'bigint',
  nextRoundId: 'uuid',
  nextServerSeedHash: 'hex',
  nextEncryptedSeed: 'hex',
  format: 'int',
  roundId: 'uuid',
  tableVersion: 'int',
  gameId: 'text',
  currency: 'text',
  walletId: 'uuid',
  status: 'text',
  startedAt: 'timestamptz',
  deadline: 'timestamptz',
  renewed: 'boolean',
  staked: 'bigint',
  serverSeedHash: 'hex',
  encryptedSeed: 'hex',
  players: 'json',
  events: 'text',
};

const SIGNED = Object.keys(STATE_COLUMNS) as (keyof typeof STATE_COLUMNS)[];

export const INSTANCE_MAC: MacInput<InstanceState> = (instance) => [
  `place/${instance.operatorId}`,
  JSON.stringify(SIGNED.map((field) => instance[field])),
];

export type SignedInstance = InstanceState & { mac: string };

/** It changes the object itself, because a copy would slow every command. */
export const signInstance = (keyring: Keyring, instance: InstanceState): SignedInstance =>
  Object.assign(instance, { mac: keyring.computeMac(INSTANCE_MAC, instance) });

export const isShared = ({ playerId }: InstanceKey): boolean => playerId === '';

export const instanceKeyOf = (at: InstanceKey & { mode: string }): InstanceKey => ({
  operatorId: at.operatorId,
  playerId: at.mode === 'solo' ? at.playerId : '',
  tableId: at.tableId,
});
