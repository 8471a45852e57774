import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { hmacSha256 } from './hmac';

/** Stored data depends on these names: they never change. */
type Purpose =
  | 'fingerprint'
  | 'seed'
  | 'wallet-secret'
  | 'wallet-call'
  | 'open-round'
  | 'place'
  | 'leaf'
  | 'book-entry'
  | 'witness'
  | 'checkpoint'
  | 'demo-key'
  | 'api-key'
  | 'session'
  | 'reference'
  | 'token'
  | 'game'
  | 'analysis'
  | 'table-version';

/** A key's purpose and whom it serves, usually an operator. */
export type KeyName = `${Purpose}/${string}`;

/** What the MAC of a kind of row covers. Stored MACs depend on it, so changing one needs a migration. */
export type Covered<Row> = (row: Row) => [key: KeyName, text: string];

const ID_BYTES = 4;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/**
 * Every key of the server, derived from the one secret that is not in the database. Each MAC and
 * ciphertext begins with the secret's `id`, so that it can be told from another secret's.
 */
export class Keyring {
  /** In hex, and `id` is its beginning. */
  readonly fingerprint: string;
  readonly id: string;
  readonly #secret: string;
  readonly #keys = new Map<KeyName, Buffer>();

  constructor(secret: string) {
    this.#secret = secret;
    this.fingerprint = this.bytes('fingerprint/installation').toString('hex');
    this.id = this.fingerprint.slice(0, 2 * ID_BYTES);
  }

  bytes(name: KeyName): Buffer {
    return Buffer.from(hkdfSync('sha256', this.#secret, 'ventuno', name, 32));
  }

  /** HMAC-SHA256, in hex. */
  mac(name: KeyName, message: string): string {
    return this.id + hmacSha256(this.key(name), message, 'hex');
  }

  macOf<Row>(covered: Covered<Row>, row: NoInfer<Row>): string {
    return this.mac(...covered(row));
  }

  signed<Row, Whole extends Row>(covered: Covered<Row>, row: Whole): Whole & { mac: string } {
    return { ...row, mac: this.macOf(covered, row) };
  }

  /** Tells the rows that a server wrote from those that were put in the database without the secret. */
  isAuthentic<Row>(covered: Covered<Row>, row: NoInfer<Row> & { mac: string }): boolean {
    try {
      return row.mac === this.macOf(covered, row);
    } catch {
      // Postgres takes JSON that has no canonical form, such as 1e999. No server wrote that.
      return false;
    }
  }

  /** AES-256-GCM, in hex. It opens only for the same `boundTo`, so it cannot be moved to another row. */
  encrypt(name: KeyName, boundTo: string, plain: Uint8Array): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv('aes-256-gcm', this.key(name), nonce);
    cipher.setAAD(Buffer.from(boundTo));
    const parts = [nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()];
    return this.id + Buffer.concat(parts).toString('hex');
  }

  /** Null if it was altered, moved, or made with another secret. */
  decrypt(name: KeyName, boundTo: string, encrypted: string | null): Buffer | null {
    if (!encrypted?.startsWith(this.id)) return null;
    const bytes = Buffer.from(encrypted, 'hex').subarray(ID_BYTES);
    try {
      const cipher = createDecipheriv(
        'aes-256-gcm',
        this.key(name),
        bytes.subarray(0, NONCE_BYTES),
        {
          authTagLength: TAG_BYTES,
        },
      );
      cipher.setAAD(Buffer.from(boundTo)).setAuthTag(bytes.subarray(-TAG_BYTES));
      const plain = cipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES));
      cipher.final();
      return plain;
    } catch {
      return null;
    }
  }

  private key(name: KeyName): Buffer {
    const key = this.#keys.get(name) ?? this.bytes(name);
    this.#keys.set(name, key);
    return key;
  }
}
