import { Entity, Index } from 'typeorm';
import type { Time } from '../../infra/common';
import {
  forSearches,
  NameColumn,
  nullable,
  primary,
  TextColumn,
  TimeColumn,
  UuidColumn,
} from '../../infra/db';

export const EXCLUSION_KINDS = ['self_exclusion', 'time_out', 'operator'] as const;

/** A trigger lets it be lifted as its kind allows, and refuses every other change. */
@Entity('exclusions')
@Index('exclusions_by_player', ['operatorId', 'playerId', 'createdAt'])
@Index('exclusions_by_start', ['operatorId', 'createdAt'], forSearches('created_at'))
@Index('exclusions_by_end', ['operatorId', 'until'], forSearches('until'))
export class Exclusion {
  @NameColumn(primary) operatorId!: string;
  @UuidColumn(primary) id!: string;
  @NameColumn() playerId!: string;
  @TextColumn() kind!: (typeof EXCLUSION_KINDS)[number];
  @TextColumn() reason!: string;
  @TimeColumn() createdAt!: Time;
  /** When the exclusion ends. Lifting sets this time. Null if there is no end. */
  @TimeColumn(nullable) until!: Time | null;
  @TimeColumn(nullable) liftedAt!: Time | null;
}
