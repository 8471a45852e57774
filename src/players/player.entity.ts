import { Entity, Index } from 'typeorm';
import type { CalendarUnit, Span, Time } from '../infra/common';
import {
  BigIntColumn,
  FlagColumn,
  forSearches,
  JsonColumn,
  NameColumn,
  nullable,
  primary,
  TextColumn,
  TimeColumn,
} from '../infra/db';

export const LIMIT_KINDS = ['stake', 'loss'] as const;

export const MAX_LIMITS = 60;

export interface Limit {
  kind: (typeof LIMIT_KINDS)[number];
  period: CalendarUnit;
  currency: string;
  amount: number;
  /** A change that waits for the policy's delay. A null `amount` removes the limit. */
  loosens?: { amount: number | null; at: Time };
}

/** A player has at most one limit for each key. */
export type LimitKey = Pick<Limit, 'kind' | 'period' | 'currency'>;

export type HeldPeriod = Span & { period: CalendarUnit };

@Entity('players')
@Index('players_by_number', ['operatorId', 'number'], forSearches('number', '1'))
@Index('players_excluded', ['operatorId', 'number'], { where: 'number >= 1 AND excluded' })
@Index('players_limited', ['operatorId', 'number'], { where: "number >= 1 AND limits <> '[]'" })
@Index('players_by_plain_id', ['plainId', 'operatorId'], { where: 'plain_id IS NOT NULL' })
export class Player {
  @NameColumn(primary) operatorId!: string;
  @NameColumn(primary) id!: string;
  /** Each stake and each change of protection raises this, so that concurrent ones conflict. */
  @BigIntColumn({ default: 0 }) version!: number;
  @TimeColumn(nullable) lastBetAt!: Time | null;
  @JsonColumn({ default: [] }) limits!: Limit[];
  /** Where the limits' days, weeks and months begin. */
  @TextColumn({ default: 'UTC' }) timeZone!: string;
  /** The periods that were fixed when the zone changed. They override the zone's own periods. */
  @JsonColumn({ default: [] }) heldPeriods!: HeldPeriod[];
  /** These two sum up the exclusions, so that a stake need not read them. A null end means no end. */
  @FlagColumn({ default: false }) excluded!: boolean;
  @TimeColumn(nullable) excludedUntil!: Time | null;
  /** Orders the list of players. */
  @BigIntColumn({ generated: 'identity', generatedIdentity: 'ALWAYS', update: false })
  number!: number;
  /** Finds a player whose id looks like another. See `storedPlainIdOf`. */
  @NameColumn(nullable) plainId!: string | null;
}
