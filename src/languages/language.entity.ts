import { Entity } from 'typeorm';
import { JsonColumn, NameColumn, primary } from '../infra/db';
import type { Sentences } from '../text';

/** An operator's own sentences in one language. A language without any has no row. */
@Entity('languages')
export class OwnLanguage {
  @NameColumn(primary) operatorId!: string;
  @NameColumn(primary) locale!: string;
  @JsonColumn() sentences!: Sentences;
}
