import { Entity } from 'typeorm';
import { FlagColumn, JsonColumn, NameColumn, nullable, primary, TextColumn } from '../infra/db';
import type { Policy } from './policy.dto';

export const OPENINGS = ['open', 'closed'] as const;
export type OpenOrClosed = (typeof OPENINGS)[number];

export const DEMO_OPERATOR = 'demo';

/** A partner's own keys and changes are stored under a row of `operators` with this id, which no casino can have. */
export const partnerAccountOf = (partnerId: string): string => `partner:${partnerId}`;

/** A casino. Its name is its id. */
@Entity('operators')
export class Operator {
  @NameColumn(primary) id!: string;
  @TextColumn() status!: OpenOrClosed;
  /** Null if no field of the policy is set. */
  @JsonColumn(nullable) policy!: Policy | null;
  /** It gives no access by itself. A partner's key works only where that key has an authentic copy. */
  @NameColumn(nullable) partnerId!: string | null;
  /** Only a partner's key can change this. */
  @FlagColumn({ default: false }) suspended!: boolean;
}
