import { Entity } from 'typeorm';
import { NameColumn, primary, TimeColumn } from '../platform/database/columns';
import type { Time } from '../platform/time';

/** When a server with these secrets was last running, by which a rotation knows that it would strand none. */
@Entity('secret_holders')
export class SecretHolder {
  /** Their ids, with a space between. */
  @NameColumn(primary) secrets!: string;
  @TimeColumn() seenAt!: Time;
}
