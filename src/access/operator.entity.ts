import { Entity } from 'typeorm';
import { NameColumn, primary, TextColumn } from '../platform/database/columns';

export const OPENINGS = ['open', 'closed'] as const;
export type Opening = (typeof OPENINGS)[number];

export const DEMO_OPERATOR = 'demo';

/** A casino. Its name is its id. */
@Entity('operators')
export class Operator {
  @NameColumn(primary) id!: string;
  @TextColumn() status!: Opening;
}
