import { Entity } from 'typeorm';
import type { Time } from '../infra/common';
import type { MacInput } from '../infra/crypto';
import { HexColumn, NameColumn, primary, TextColumn, TimeColumn } from '../infra/db';

/** An outsider who cosigns an operator's checkpoints, so that a fork of its logs would be noticed. */
@Entity('witnesses')
export class Witness {
  @NameColumn(primary) operatorId!: string;
  /** Its verifier key. */
  @NameColumn(primary) key!: string;
  @TextColumn() url!: string;
  @HexColumn() mac!: string;
  @TimeColumn() addedAt!: Time;
  /** When a server next submits to it. */
  @TimeColumn() dueAt!: Time;
}

/** Without this MAC, anyone who can write a row could make the servers call any address. */
export const WITNESS_MAC: MacInput<Pick<Witness, 'operatorId' | 'key' | 'url'>> = (row) => [
  `witness/${row.operatorId}`,
  `${row.key} ${row.url}`,
];
