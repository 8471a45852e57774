import { Entity } from 'typeorm';
import type { Time } from '../../infra/common';
import { NameColumn, primary, TimeColumn } from '../../infra/db';

/** When a server with these secrets was last running, by which a rotation knows that it would strand none. */
@Entity('secret_holders')
export class SecretHolder {
  /** Their ids, with a space between. */
  @NameColumn(primary) secrets!: string;
  @TimeColumn() seenAt!: Time;
}
