import { Entity, Index } from 'typeorm';
import type { SUBJECTS } from '../evidence';
import type { Time } from '../infra/common';
import {
  JsonColumn,
  NameColumn,
  nullable,
  primary,
  TextColumn,
  TimeColumn,
  UuidColumn,
} from '../infra/db';

export const CHANGE_ACTIONS = [
  'created',
  'changed',
  'revoked',
  'connected',
  'disconnected',
  'call_retried',
  'call_resolved',
  'call_resolved_late',
  'recovered',
  'database_moved',
  'acknowledged',
  'seed_replaced',
  'voided',
  'finished',
  'witness_added',
  'witness_removed',
  'excluded',
  'enabled',
  'disabled',
  'deleted',
  'exclusion_lifted',
  'session_ended',
  'secret_rotated',
  'signing_key_replaced',
  'granted',
  'grant_cancelled',
  'link_created',
  'admitted',
  'assigned',
  'suspended',
  'resumed',
] as const;

/** Who changed what, and why. Append-only. */
@Entity('changes')
@Index('changes_by_time', ['operatorId', 'at', 'id'])
@Index('changes_by_subject', ['operatorId', 'subject', 'at'])
@Index('changes_by_subject_id', ['operatorId', 'subjectId', 'at'])
@Index('changes_by_player', { synchronize: false })
@Index('changes_finishes', ['operatorId', 'at'], { where: "action = 'finished'" })
@Index('changes_keys_created', ['operatorId'], { where: "subject = 'key' AND action = 'created'" })
@Index('changes_of_limits', ['operatorId', 'at'], {
  where: "subject = 'player' AND action = 'changed'",
})
export class Change {
  @UuidColumn(primary) id!: string;
  @NameColumn(primary) operatorId!: string;
  @TimeColumn() at!: Time;
  @TextColumn() subject!: (typeof SUBJECTS)[number];
  @NameColumn() subjectId!: string;
  @TextColumn() action!: (typeof CHANGE_ACTIONS)[number];
  /** Null for the command line. */
  @UuidColumn(nullable) keyId!: string | null;
  @TextColumn(nullable) reason!: string | null;
  @JsonColumn(nullable) before!: object | null;
  @JsonColumn(nullable) after!: object | null;
}
