import { Entity } from 'typeorm';
import type { Time } from '../../infra/common';
import { NameColumn, primary, TimeColumn } from '../../infra/db';

/** When a server with these secrets was last running. A rotation checks here that every server has the new secret. */
@Entity('secret_holders')
export class SecretHolder {
  /** The secrets' ids, separated by a space. */
  @NameColumn(primary) secrets!: string;
  @TimeColumn() seenAt!: Time;
}
