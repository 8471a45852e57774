import { Check, Entity } from 'typeorm';
import { FlagColumn, HexColumn, IntColumn, JsonColumn, nullable, primary } from './columns';

/** One row, which says which secret the database is under. Only its owner can change it. */
@Entity('installation')
@Check('installation_one_row', 'id = 1')
export class Installation {
  @IntColumn(primary) id!: number;
  /** Of the secret that is written with. */
  @HexColumn() fingerprint!: string;
  /** Of the one before, under which rows may remain while `isMoving`. */
  @HexColumn(nullable) previousFingerprint!: string | null;
  @FlagColumn({ default: false }) isMoving!: boolean;
  /** Counts the changes of secret and signing key. A process that is behind `leastEpoch` gets no transaction. */
  @IntColumn({ default: 0 }) epoch!: number;
  @IntColumn({ default: 0 }) leastEpoch!: number;
  /** What the signing keys derive from, encrypted. Null if that is the secret itself. */
  @HexColumn(nullable) signingRoot!: string | null;
  /** The same of the keys that are being retired. */
  @HexColumn(nullable) leakedRoot!: string | null;
  /** Fingerprints that may never come back. */
  @JsonColumn({ default: [] }) leaked!: string[];
  /** `ventuno sandbox` made the database. Every key derives from this, so an edit only makes the database unusable. */
  @FlagColumn({ default: false }) isSandbox!: boolean;
}
