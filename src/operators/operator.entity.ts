import { Entity } from 'typeorm';
import { JsonColumn, NameColumn, nullable, primary, TextColumn } from '../infra/db';
import type { Policy } from './policy.dto';

export const OPENINGS = ['open', 'closed'] as const;
export type OpenOrClosed = (typeof OPENINGS)[number];

export const DEMO_OPERATOR = 'demo';

/** A casino. Its name is its id. */
@Entity('operators')
export class Operator {
  @NameColumn(primary) id!: string;
  @TextColumn() status!: OpenOrClosed;
  /** Null if no field of the policy is set. */
  @JsonColumn(nullable) policy!: Policy | null;
}
