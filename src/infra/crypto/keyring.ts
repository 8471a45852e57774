import { UsageError } from '../common';
import { type KeyName, Secret } from './secret';

/** What the MAC of a kind of row covers. Stored MACs depend on it, so changing one needs a migration. */
export type MacInput<Row> = (row: Row) => [key: KeyName, text: string];

/** The row of the table `installation`, which describes each field. Older releases stored only `fingerprint`. */
export interface RotationState {
  fingerprint: string;
  previousFingerprint?: string | null;
  isMoving?: boolean;
  epoch?: number;
  signingRoot?: string | null;
  leakedRoot?: string | null;
  leaked?: string[];
}

/** The secrets that a process was given, used as the database's state of rotation says. */
export class Keyring {
  /** `VENTUNO_SECRET` and `VENTUNO_PREVIOUS_SECRET`. */
  readonly given: Secret;
  readonly previous: Secret | undefined;
  /** Of the state that it last followed. */
  epoch = 0;
  /** What checkpoints and receipts are signed by. The first signs, and the rest are still recognised. */
  signing: [Secret, ...Secret[]];
  private writing: Secret;
  private accepted: Secret[];
  private followed = '';

  constructor(secret: string, previous?: string) {
    this.given = this.writing = Secret.fromText(secret);
    this.previous = previous === undefined ? undefined : Secret.fromText(previous);
    this.accepted = this.signing = [this.given];
  }

  get held(): Secret[] {
    return this.previous ? [this.given, this.previous] : [this.given];
  }

  /** Of the secret that it writes with. */
  get fingerprint(): string {
    return this.writing.fingerprint;
  }

  get id(): string {
    return this.writing.id;
  }

  /** Writes as the database does. Its own secret is accepted too, since another server may be a moment ahead. */
  follow(state: RotationState): void {
    const text = JSON.stringify(state);
    if (text === this.followed || (state.epoch ?? 0) < this.epoch) return;
    if (state.leaked?.includes(this.given.fingerprint))
      throw new UsageError('VENTUNO_SECRET was replaced as leaked, and must never be used again.');
    const writing = this.holding(state.fingerprint, this.whyNoneFits());
    const isNeeded =
      'A rotation is under way, and VENTUNO_PREVIOUS_SECRET is not the secret that it moves from.';
    const leaving = state.isMoving ? [this.holding(state.previousFingerprint, isNeeded)] : [];
    const unwrap = (wrapped: string) => {
      const root = writing.unwrap(wrapped);
      if (root) return root;
      throw new UsageError(
        'The signing key in the table installation was edited: restore that row.',
      );
    };
    const signing = state.signingRoot ? unwrap(state.signingRoot) : writing;
    this.signing = [signing, this.given, ...(state.leakedRoot ? [unwrap(state.leakedRoot)] : [])];
    this.accepted = [writing, this.given, ...leaving];
    this.writing = writing;
    this.epoch = state.epoch ?? 0;
    this.followed = text;
  }

  mac(name: KeyName, message: string): string {
    return this.writing.mac(name, message);
  }

  computeMac<Row>(covered: MacInput<Row>, row: NoInfer<Row>): string {
    return this.mac(...covered(row));
  }

  signed<Row, Whole extends Row>(covered: MacInput<Row>, row: Whole): Whole & { mac: string } {
    return { ...row, mac: this.computeMac(covered, row) };
  }

  /** Tells the rows that a server wrote from those that were put in the database without the secret. */
  isAuthentic<Row>(covered: MacInput<Row>, row: NoInfer<Row> & { mac: string }): boolean {
    try {
      return row.mac === this.makerOf(row.mac)?.mac(...covered(row));
    } catch {
      // Postgres takes JSON that has no canonical form, such as 1e999. No server wrote that.
      return false;
    }
  }

  encrypt(name: KeyName, boundTo: string, plain: Uint8Array): string {
    return this.writing.encrypt(name, boundTo, plain);
  }

  /** Null if it was altered, moved, or made with another secret. */
  decrypt(name: KeyName, boundTo: string, encrypted: string | null): Buffer | null {
    return encrypted ? (this.makerOf(encrypted)?.decrypt(name, boundTo, encrypted) ?? null) : null;
  }

  /** Under the secret that it writes with. One that does not open stays as it is. */
  reencrypt<Text extends string | null>(
    name: KeyName,
    boundTo: string,
    encrypted: Text,
  ): Text | string {
    const plain = this.decrypt(name, boundTo, encrypted);
    return plain ? this.encrypt(name, boundTo, plain) : encrypted;
  }

  private makerOf(hex: string): Secret | undefined {
    return this.accepted.find(({ id }) => hex.startsWith(id));
  }

  private holding(fingerprint: string | null | undefined, otherwise: string): Secret {
    const secret = this.held.find((each) => each.fingerprint === fingerprint);
    if (secret) return secret;
    throw new UsageError(otherwise);
  }

  private whyNoneFits(): string {
    return this.previous
      ? 'Neither VENTUNO_SECRET nor VENTUNO_PREVIOUS_SECRET is the secret of this database.'
      : 'VENTUNO_SECRET is not the secret that this database was made with, or last rotated to.';
  }
}
