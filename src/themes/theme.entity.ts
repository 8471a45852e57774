import { Entity } from 'typeorm';
import type { Time } from '../infra/common';
import { HexColumn, JsonColumn, NameColumn, primary, TextColumn, TimeColumn } from '../infra/db';
import type { ThemeView } from './theme.dto';

@Entity('themes')
export class Theme {
  @NameColumn(primary) operatorId!: string;
  @NameColumn(primary) id!: string;
  /** Each image is given by its `ThemeImage.hash`. */
  @JsonColumn() content!: Omit<ThemeView, 'id'>;
  @TimeColumn() createdAt!: Time;
}

/** An image is kept while one of the operator's themes uses it. */
@Entity('theme_images')
export class ThemeImage {
  @NameColumn(primary) operatorId!: string;
  /** The SHA-256 of `bytes`, in hex. */
  @NameColumn(primary) hash!: string;
  @TextColumn() mediaType!: string;
  @HexColumn() bytes!: string;
}
