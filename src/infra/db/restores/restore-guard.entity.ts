import { Check, Entity } from 'typeorm';
import type { Time } from '../../common';
import {
  BigIntColumn,
  FlagColumn,
  IntColumn,
  nullable,
  primary,
  TextColumn,
  TimeColumn,
  UuidColumn,
} from '../columns';

/** One row, which describes the database that servers last agreed to play on. */
@Entity('restore_guard')
@Check('restore_guard_one_row', 'id = 1')
export class RestoreGuardRow {
  @IntColumn(primary) id!: number;
  /** A restored dump has another identity. A standby and a copy of the disk have the same. */
  @TextColumn() identity!: string;
  /** It changes whenever PostgreSQL starts, and whenever the identity changes. */
  @TextColumn() run!: string;
  /** PostgreSQL's own, which changes when a standby is promoted or a backup is rolled forward. */
  @IntColumn() timeline!: number;
  /** It rises with each run and each recovery. Every seed is stored with the generation that drew it. */
  @BigIntColumn() generation!: number;
  /** The last generation that began without proof that nothing was lost. */
  @BigIntColumn({ default: 0 }) unconfirmedGeneration!: number;
  /** The last generation that `ventuno recover` began. */
  @BigIntColumn({ default: 0 }) recoveredGeneration!: number;
  /** Only `ventuno recover` clears it. */
  @TextColumn(nullable) halt!: 'lost_commits' | 'recovering' | null;
}

/** A server process, as of its last check of the database. */
@Entity('servers')
export class ServerRow {
  @UuidColumn(primary) id!: string;
  @TextColumn() run!: string;
  @TimeColumn() seenAt!: Time;
  /** The database had exactly one standby, and every commit waited for that standby. */
  @FlagColumn() isSynchronous!: boolean;
  @FlagColumn({ default: false }) isStopped!: boolean;
}

/** See `CommitCounter`. */
@Entity('server_commits')
export class ServerCommits {
  @UuidColumn(primary) serverId!: string;
  @IntColumn(primary) slot!: number;
  @BigIntColumn() commits!: number;
}
